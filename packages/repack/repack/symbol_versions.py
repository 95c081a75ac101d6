"""Reads and edits GNU symbol versions, which patchelf can clear but not remove or rename."""

import struct
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import groupby

from repack import RepackError
from repack.elf import Elf

_NEED = struct.Struct("<HHIII")
_NEED_ENTRY = struct.Struct("<IHHII")
_DEFINITION = struct.Struct("<8xIII")
_DYNAMIC = struct.Struct("<qQ")
_DT_VERNEEDNUM = 0x6FFFFFFF
_UNVERSIONED = 1


@dataclass(frozen=True)
class _Need:
    at: int
    library: int
    hash: int
    flags: int
    index: int
    name: int


def _needs(elf: Elf) -> Iterator[_Need]:
    table = elf.find(".gnu.version_r")
    if table is None:
        return
    at = table.offset
    for _ in range(table.info):
        _, count, library, first, following = _NEED.unpack_from(elf.data, at)
        entry_at = at + first
        for _ in range(count):
            name_hash, flags, index, name, step = _NEED_ENTRY.unpack_from(elf.data, entry_at)
            yield _Need(entry_at, library, name_hash, flags, index, name)
            entry_at += step
        at += following


def _version_indexes(elf: Elf) -> list[int]:
    table = elf.contents(elf.section(".gnu.version"))
    return [index & 0x7FFF for (index,) in struct.iter_unpack("<H", table)]


def imports(elf: Elf) -> dict[str, str | None]:
    """Each imported symbol, with the version that it asks for."""
    undefined = [symbol for symbol in elf.dynamic_symbols() if not symbol.defined]
    strings = elf.section(".dynstr")
    versions = {need.index: elf.string(strings, need.name) for need in _needs(elf)}
    indexes = _version_indexes(elf) if versions else []
    return {s.name: versions.get(indexes[s.index]) if versions else None for s in undefined}


def unversion(elf: Elf, names: Collection[str]) -> None:
    """Let these imports bind to any version, and drop the needs that only they had.

    The dynamic loader refuses a library for a need even when no symbol uses it.
    """
    if elf.find(".gnu.version_r") is None:
        return
    table = elf.section(".gnu.version")
    used_before = set(_version_indexes(elf))
    for symbol in elf.dynamic_symbols():
        if not symbol.defined and symbol.name in names:
            elf.put(table.offset + 2 * symbol.index, struct.pack("<H", _UNVERSIONED))
    freed = used_before - set(_version_indexes(elf))
    _write_needs(elf, [need for need in _needs(elf) if need.index not in freed])


def _write_needs(elf: Elf, needs: list[_Need]) -> None:
    if not needs:
        raise RepackError(f"{elf.name} would be left with an empty table of version needs")
    libraries = [list(group) for _, group in groupby(needs, key=lambda need: need.library)]
    content = b""
    for entries in libraries:
        following = 0 if entries is libraries[-1] else _NEED.size + len(entries) * _NEED_ENTRY.size
        content += _NEED.pack(1, len(entries), entries[0].library, _NEED.size, following)
        for need in entries:
            step = 0 if need is entries[-1] else _NEED_ENTRY.size
            content += _NEED_ENTRY.pack(need.hash, need.flags, need.index, need.name, step)
    table = elf.section(".gnu.version_r")
    elf.put(table.offset, content.ljust(table.size, b"\0"))
    table.info = len(libraries)
    dynamic = elf.section(".dynamic")
    for i, (tag, _) in enumerate(_DYNAMIC.iter_unpack(elf.contents(dynamic))):
        if tag == _DT_VERNEEDNUM:
            elf.put(dynamic.offset + i * _DYNAMIC.size, _DYNAMIC.pack(tag, len(libraries)))


def _elf_hash(name: str) -> int:
    value = 0
    for byte in name.encode():
        value = (value << 4) + byte
        value = (value ^ ((value & 0xF0000000) >> 24)) & 0x0FFFFFFF
    return value


def _named_versions(elf: Elf) -> Iterator[tuple[int, int]]:
    """For each version needed or defined: where its hash is, and its name's string offset."""
    yield from ((need.at, need.name) for need in _needs(elf))
    if table := elf.find(".gnu.version_d"):
        at = table.offset
        for _ in range(table.info):
            _, first, following = _DEFINITION.unpack_from(elf.data, at)
            yield at + 8, struct.unpack_from("<I", elf.data, at + first)[0]
            at += following


def rename_versions(elf: Elf, old: str, new: str) -> None:
    """Change the start of each version's name, whether the file defines it or needs it."""
    if len(new) != len(old):
        raise RepackError(f"version {new} must be as long as {old}")
    strings = elf.section(".dynstr")
    versions = [(at, name, elf.string(strings, name)) for at, name in _named_versions(elf)]
    places = [(at, name, text) for at, name, text in versions if text.startswith(old)]
    if not places:
        raise RepackError(f"{elf.name} has no symbol version {old}")
    for hash_at, name, text in places:
        elf.put(hash_at, struct.pack("<I", _elf_hash(new + text.removeprefix(old))))
        elf.put(strings.offset + name, new.encode())
