"""Removes single assertions that Debian's build keeps, and AMD's does not."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from repack import RepackError
from repack.elf import Elf

# Sets up the call of __assert_fail, with its text last. Each pattern ends in a distance.
_FAILS = re.compile(rb"\x48\x8d\x0d.{4}\xba.{4}\x48\x8d\x35.{4}\x48\x8d\x3d.{4}(?=\xe8)", re.S)
# The `jne` that follows the test of a call's status.
_JUMPS = re.compile(rb"(?<=\x85\xc0)\x0f\x85.{4}", re.S)
_NOTHING = b"\x66\x0f\x1f\x44\x00\x00"


def _aimed_at(target: int, pattern: re.Pattern[bytes], code: bytes) -> Iterator[int]:
    """Like the results, `target` counts from the start of the code."""
    for match in pattern.finditer(code):
        if match.end() + int.from_bytes(match[0][-4:], "little", signed=True) == target:
            yield match.start()


def drop_assertions(library: Path, texts: Sequence[str]) -> list[str]:
    """Each is `if (call() != 0) assert(false && "text")`. The code then goes on after it."""
    elf = Elf.read(library)
    code, strings = elf.section(".text"), elf.section(".rodata")
    instructions = elf.contents(code)
    for text in texts:
        place = elf.contents(strings).find(f'false && "{text}"\0'.encode())
        failures = _aimed_at(strings.address + place - code.address, _FAILS, instructions)
        jumps = [jump for failure in failures for jump in _aimed_at(failure, _JUMPS, instructions)]
        if place < 0 or len(jumps) != 1:
            raise RepackError(f"{elf.name} asserts {text!r} in {len(jumps)} places, not one")
        elf.put(code.offset + jumps[0], _NOTHING)
    elf.write(library)
    return [f"{library.name}: does not assert {text!r}" for text in texts]
