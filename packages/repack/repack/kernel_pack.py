"""Writes one target's code objects as a kernel pack for a split library.

The layout is that of packages/kernel-loader/format.h; docs/internals.md explains it.
"""

import struct
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import zstandard

from repack import RepackError
from repack.elf import Elf, is_host_binary
from repack.kernel_list import Unit, fingerprint, list_units
from repack.offload_bundle import read_bundles, target_of
from repack.relabel import Relabel
from repack.split import FORMAT, Descriptor

_MAGIC = b"HIPKPACK"
_PRELUDE = struct.Struct("<8sII")
_TABLE = struct.Struct("<32s24s24s256sQ")
_ENTRY = struct.Struct("<64sQQQ")
_ROOM_BEFORE_UNIT = 256
_SECTION_ALIGNMENT = 8
# Higher levels save a few percent and take minutes.
_ZSTD_LEVEL = 12


@dataclass(frozen=True)
class Entry:
    entry_id: str
    unit: int
    code: bytes


def _room(unit: int, before: Sequence[Entry]) -> int:
    return 0 if before and before[-1].unit == unit else _ROOM_BEFORE_UNIT


def encode(
    gfx: str,
    host_fingerprint: bytes,
    entries: Sequence[Entry],
    same_code: Sequence[str] = (),
    origin: str | None = None,
) -> bytes:
    targets = " ".join(same_code).encode()
    if len(targets) > 256:
        raise RepackError(f"a pack cannot name {len(same_code)} targets with the same code")
    compressor = zstandard.ZstdCompressor(level=_ZSTD_LEVEL)
    frames = [compressor.compress(entry.code) for entry in entries]
    rows = [
        _ENTRY.pack(entry.entry_id.encode(), entry.unit, len(frame), len(entry.code))
        for entry, frame in zip(entries, frames, strict=True)
    ]
    table = _TABLE.pack(
        host_fingerprint, gfx.encode(), (origin or gfx).encode(), targets, len(rows)
    )
    code = (bytes(_room(e.unit, entries[:n])) + frames[n] for n, e in enumerate(entries))
    rest = b"".join([table, *rows, *code])
    return _PRELUDE.pack(_MAGIC, FORMAT, zlib.crc32(rest)) + rest


def decode(pack: bytes) -> list[Entry]:
    rest = pack[_PRELUDE.size :]
    if not rest or _PRELUDE.unpack_from(pack) != (_MAGIC, FORMAT, zlib.crc32(rest)):
        raise RepackError(f"this is not a whole kernel pack of format {FORMAT}")
    at, entries = _TABLE.size + _TABLE.unpack_from(rest)[-1] * _ENTRY.size, list[Entry]()
    for name, unit, size, _ in _ENTRY.iter_unpack(rest[_TABLE.size : at]):
        at += _room(unit, entries)
        code = zstandard.decompress(rest[at : at + size])
        entries.append(Entry(name.rstrip(b"\0").decode(), unit, code))
        at += size
    return entries


def match_units(units: Sequence[Unit], defined: Sequence[frozenset[str]]) -> Iterator[int]:
    """For each unit, the index of its code object, given the names that each one defines.

    Both are in link order. Compiling only the device side also gives code objects for
    files that register nothing, which are passed over.
    """
    spare = len(defined) - len(units)
    if spare < 0:
        raise RepackError(f"the library has {len(units)} units, the device code {len(defined)}")
    at = 0
    for index, unit in enumerate(units):
        while not unit.kernels <= defined[at]:
            if at - index == spare:
                missing = min(unit.kernels - defined[at])
                raise RepackError(f"the device code is not this library's: it lacks {missing}")
            at += 1
        yield at
        at += 1


def without_debug_information(code: bytes) -> bytes:
    """Its sections become empty. Their bytes go, as far as nothing that is loaded must move."""
    elf = Elf(code)
    loaded_end = max(segment.offset + segment.file_size for segment in elf.segments)
    for section in elf.sections:
        if elf.string(elf.section_names, section.name).startswith(".debug_"):
            start, size = section.offset, section.size
            elf.put(start, bytes(size))
            section.size = 0
            if start >= loaded_end:
                elf.cut(start, start + size - size % _SECTION_ALIGNMENT)
    return bytes(elf.encoded())


def _read_code(file: Path, gfx: str) -> list[tuple[str, bytes]]:
    if file.suffix == ".pack":
        entries = decode(file.read_bytes())
        return [(e.entry_id, e.code) for e in entries if target_of(e.entry_id) == gfx]
    if is_host_binary(file):
        elf = Elf.read(file)
        bundles = read_bundles(elf.view(elf.section(".hip_fatbin")), gfx)
    else:
        bundles = read_bundles(file.read_bytes(), gfx)
    return [entry for bundle in bundles for entry in bundle.items()]


def _code_objects(
    files: Iterable[Path], gfx: str, relabel: Relabel | None
) -> dict[str, list[bytes]]:
    """By entry id, since a target can have several: gfx90a has one per XNACK mode."""
    found: dict[str, list[bytes]] = {}
    origin = relabel.origin if relabel else gfx
    for file in files:
        for entry in _read_code(file, origin):
            entry_id, code = relabel.entry(*entry) if relabel else entry
            found.setdefault(entry_id, []).append(code)
    if not found:
        raise RepackError(f"the device code has nothing for {origin}")
    return found


def write_pack(
    library: Path,
    prefix: Path,
    gfx: str,
    source_id: str,
    device_code: Iterable[Path],
    relabel: Relabel | None = None,
    same_code: Sequence[str] = (),
) -> Path:
    """Pack the code in unsplit libraries, bundles or packs, and put it beside the library."""
    descriptor = Descriptor.read(library)
    units = list_units(library, prefix)
    if fingerprint(units, source_id) != descriptor.fingerprint:
        raise RepackError(f"{library.name} was built from another source than {source_id}")
    entries = []
    for entry_id, codes in _code_objects(device_code, gfx, relabel).items():
        defined = [frozenset(s.name for s in Elf(c).dynamic_symbols() if s.defined) for c in codes]
        matches = match_units(units, defined)
        stripped = (without_debug_information(codes[at]) for at in matches)
        entries += [Entry(entry_id, unit, code) for unit, code in enumerate(stripped)]
    pack = library.parent / "hip-kernels" / gfx / f"{descriptor.library}.pack"
    pack.parent.mkdir(parents=True, exist_ok=True)
    entries.sort(key=lambda entry: entry.unit)
    origin = relabel.origin if relabel else gfx
    pack.write_bytes(encode(gfx, descriptor.fingerprint, entries, same_code, origin))
    return pack
