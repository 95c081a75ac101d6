"""Reads what the rules need from an x86-64 ELF file, without walking its symbol table."""

import mmap
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from elftools.elf.constants import P_FLAGS
from elftools.elf.elffile import ELFFile

from rocm_stack.audit.bundles import find_bundle

_ET_EXEC, _ET_DYN, _EM_X86_64 = 2, 3, 62
_VERSION_INDEX_MASK = 0x7FFF


class BrokenElfError(Exception):
    pass


@dataclass(frozen=True)
class HostElf:
    needed: tuple[str, ...]
    rpath: str | None
    runpath: str | None
    versions: tuple[str, ...]  # The symbol versions that it asks of its libraries.
    executable_stack: bool
    relro: bool
    sections: tuple[str, ...]
    bundle_offset: int | None


def is_host_binary(head: bytes) -> bool:
    """A program or shared library for the CPU: not an object file, nor an AMDGPU code object."""
    if len(head) < 20 or not head.startswith(b"\x7fELF"):
        return False
    kind, machine = struct.unpack_from("<HH", head, 16)
    return kind in (_ET_EXEC, _ET_DYN) and machine == _EM_X86_64


def read_host_elf(file: Path) -> HostElf:
    with _parsed(file) as elf, mmap.mmap(elf.stream.fileno(), 0, prot=mmap.PROT_READ) as data:
        return _describe(elf, find_bundle(data))


def symbols_of_version(file: Path, version: str) -> list[str]:
    """The imports that ask for this version."""
    with _parsed(file) as elf:
        indexes = {need["vna_other"] for need in _version_needs(elf) if need.name == version}
        return [
            elf.get_section(table["sh_link"]).get_symbol(number).name
            for table in elf.iter_sections("SHT_GNU_versym")
            for number, (index,) in enumerate(struct.iter_unpack("<H", table.data()))
            if index & _VERSION_INDEX_MASK in indexes
        ]


@contextmanager
def _parsed(file: Path) -> Iterator[Any]:
    with file.open("rb") as stream:
        try:
            yield ELFFile(stream)
        except Exception as error:  # On a damaged file, pyelftools raises nearly every kind.
            raise BrokenElfError(f"{type(error).__name__}: {error}") from error


def _describe(elf: Any, bundle_offset: int | None) -> HostElf:
    tags = [tag for segment in elf.iter_segments("PT_DYNAMIC") for tag in segment.iter_tags()]
    stacks = [segment["p_flags"] for segment in elf.iter_segments("PT_GNU_STACK")]
    return HostElf(
        needed=tuple(tag.needed for tag in tags if tag["d_tag"] == "DT_NEEDED"),
        rpath=next((tag.rpath for tag in tags if tag["d_tag"] == "DT_RPATH"), None),
        runpath=next((tag.runpath for tag in tags if tag["d_tag"] == "DT_RUNPATH"), None),
        versions=tuple(dict.fromkeys(need.name for need in _version_needs(elf))),
        executable_stack=not stacks or any(flags & P_FLAGS.PF_X for flags in stacks),
        relro=_has_relro(elf),
        sections=tuple(section.name for section in elf.iter_sections()),
        bundle_offset=bundle_offset,
    )


def _version_needs(elf: Any) -> Iterator[Any]:
    for section in elf.iter_sections("SHT_GNU_verneed"):
        # An edit that drops a library may leave the count too high; the loader stops at the 0.
        for library, needs in section.iter_versions():
            yield from needs
            if not library["vn_next"]:
                break


def _has_relro(elf: Any) -> bool:
    """A header that an edit left empty, or pointing at no writable segment, protects nothing."""
    return any(
        relro["p_memsz"] and load["p_vaddr"] <= relro["p_vaddr"] < load["p_vaddr"] + load["p_memsz"]
        for relro in elf.iter_segments("PT_GNU_RELRO")
        for load in elf.iter_segments("PT_LOAD")
        if load["p_flags"] & P_FLAGS.PF_W
    )
