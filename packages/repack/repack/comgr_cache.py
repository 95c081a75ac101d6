"""Corrects the key under which comgr 7.0 caches what it unpacks from a compressed bundle."""

import re
from pathlib import Path

from repack import RepackError
from repack.elf import Elf

# `hash.update(header, strlen(header))`, with the call of strlen as the group.
_MEASURES_HEADER = re.compile(
    rb"\x48\x89\xef(\xe8.{4})\x48\x89\xee\x4c\x89\xef\x48\x89\xc2\xe8", re.S
)
_WHOLE_HEADER = b"\xb8" + (32).to_bytes(4, "little")  # mov $32, %eax


def key_by_whole_header(comgr: Path) -> list[str]:
    """It takes the header for a C string, which ends before the bundle's hash.

    Every bundle then has the same key, and a program runs the code of whichever came first.
    """
    elf = Elf.read(comgr)
    code = elf.section(".text")
    places = [match.start(1) for match in _MEASURES_HEADER.finditer(elf.contents(code))]
    if len(places) != 1:
        raise RepackError(f"{elf.name} measures a bundle's header in {len(places)} places, not one")
    elf.put(code.offset + places[0], _WHOLE_HEADER)
    elf.write(comgr)
    return [f"{comgr.name}: its cache knows a compressed bundle by the whole header"]
