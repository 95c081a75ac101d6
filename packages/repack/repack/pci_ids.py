"""Copies the HSA runtime's table of PCI ids out of it, for packages/shared/topology.cpp."""

import struct
from collections.abc import Iterator
from pathlib import Path

from repack import RepackError

_FILE = "rocr/pci-ids"
# The id, the target's three numbers, and the address of a name.
_ROW = struct.Struct("<HBBB3s8x")
_FIRST_ROW = _ROW.pack(0x1304, 7, 0, 0, b"")[:8]


def rows(runtime: bytes) -> Iterator[tuple[int, int]]:
    """Each id, with its target as the driver's gfx_target_version would give it."""
    if runtime.count(_FIRST_ROW) != 1:
        raise RepackError("the HSA runtime's table of PCI ids no longer starts with Kaveri")
    for at in range(runtime.index(_FIRST_ROW), len(runtime) - _ROW.size + 1, _ROW.size):
        device_id, major, minor, stepping, padding = _ROW.unpack_from(runtime, at)
        if not 7 <= major <= 10 or any(padding):
            return
        yield device_id, major * 10000 + minor * 100 + stepping


def write(runtime: Path) -> list[str]:
    """Returns the edits."""
    file = runtime.parent / _FILE
    file.parent.mkdir(exist_ok=True)
    file.write_text("".join(f"{id_} {version}\n" for id_, version in rows(runtime.read_bytes())))
    return [f"{file.name}: the table of PCI ids in {runtime.name}, as text"]
