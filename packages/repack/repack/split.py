"""Cuts the device code out of a HIP library and ties it to the kernel loader.

The layouts are those of packages/kernel-loader/format.h; docs/internals.md explains them.
"""

import struct
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from repack import RepackError
from repack.elf import PT_LOAD, PT_NOTE, Elf, Section
from repack.kernel_list import Unit, fingerprint, list_units
from repack.linking import add_needed, patchelf, redirect_imports, search_lib
from repack.symbol_versions import imports

FORMAT = 3
_LOADER = "lib/libhip_kernel_loader.so"
_REDIRECTS = {
    "__hipRegisterFatBinary": "hip_kernel_loader_register",
    "hipLaunchKernel": "hip_kernel_loader_launch",
}

_SECTION_NAME = ".hip_packs"
_DESCRIPTOR = struct.Struct("<II32s64s64s64s64s")
_WRAPPER_START = struct.Struct("<4sI")
_WRAPPER_LINK_AT = 16


@dataclass(frozen=True)
class Descriptor:
    """What stays in the library in place of its device code."""

    unit_count: int
    fingerprint: bytes
    library: str
    package: str
    install: str
    shared_data: str

    def encode(self) -> bytes:
        names = [n.encode() for n in (self.library, self.package, self.install, self.shared_data)]
        if max(map(len, names)) > 63:
            raise RepackError(f"{self.library} and {self.package} may have at most 63 bytes each")
        return _DESCRIPTOR.pack(FORMAT, self.unit_count, self.fingerprint, *names)

    @classmethod
    def read(cls, library: Path) -> "Descriptor":
        elf = Elf.read(library)
        content = elf.contents(elf.section(_SECTION_NAME))
        _, count, digest, *names = _DESCRIPTOR.unpack(content)
        return cls(count, digest, *(name.rstrip(b"\0").decode() for name in names))


def tie_to_loader(library: Path, prefix: Path, stand_ins: Mapping[str, str]) -> list[str]:
    """Point imports at the loader's functions, and return the edits."""
    if missing := stand_ins.keys() - imports(Elf.read(library)):
        raise RepackError(f"{library.name} no longer imports {min(missing)}")
    redirect_imports(library, stand_ins)
    add_needed(library, patchelf(prefix / _LOADER, "--print-soname").strip())
    return [f"{library.name}: the import of {old} binds to {new}" for old, new in stand_ins.items()]


def split(
    library: Path,
    prefix: Path,
    package: str,
    install: str,
    source_id: str,
    stand_ins: Mapping[str, str],
    shared_data: str = "",
) -> list[str]:
    """Edit the library in place, and return the edits. `stand_ins` are for further imports."""
    Elf.read(library).section(".hip_fatbin")
    search_lib(library, prefix)
    units = list_units(library, prefix)
    name = library.name.partition(".so")[0]
    descriptor = Descriptor(
        len(units), fingerprint(units, source_id), name, package, install, shared_data
    )

    # patchelf goes first: it can corrupt a file that has already been cut.
    imported = imports(Elf.read(library))
    usual = {old: new for old, new in _REDIRECTS.items() if old in imported}
    edits = tie_to_loader(library, prefix, usual | dict(stand_ins))

    elf = Elf.read(library)
    section = elf.section(".hip_fatbin")
    _link_wrappers(elf, units, section.address)
    elf.put(elf.section_names.offset + section.name, _SECTION_NAME.encode() + b"\0")
    shrink_section(elf, section, descriptor.encode())
    elf.write(library)

    if list_units(library, prefix) != units:
        raise RepackError(f"{library.name} registers other kernels after the cut than before")
    return [f"{library.name}: device code moved to the {package}-<gfx> packages", *edits]


def _link_wrappers(elf: Elf, units: Sequence[Unit], descriptor_address: int) -> None:
    # The link is a distance, so it needs no relocation.
    wrappers = elf.section(".hipFatBinSegment")
    for index, unit in enumerate(units):
        at = wrappers.offset + unit.wrapper_address - wrappers.address
        elf.put(at, _WRAPPER_START.pack(b"HKPW", index))
        elf.put(at + _WRAPPER_LINK_AT, struct.pack("<q", descriptor_address - unit.wrapper_address))


def shrink_section(elf: Elf, section: Section, content: bytes) -> None:
    """Replace a section's content with less, removing the freed pages. No address moves."""
    if len(content) > section.size:
        raise RepackError(f"{elf.name} has no room for {len(content)} bytes in place of its code")
    (load,) = [
        s
        for s in elf.segments
        if s.type == PT_LOAD and s.offset <= section.offset < s.offset + s.file_size
    ]
    kept_end, old_end = section.offset + len(content), section.offset + section.size
    elf.put(section.offset, content.ljust(section.size, b"\0"))
    section.size = len(content)
    start, end = kept_end + -kept_end % load.align, old_end - old_end % load.align
    if start >= end:
        return

    # A hole makes two segments of one, and a note's program header is the one to spare.
    spare = next((s for s in elf.segments if s.type == PT_NOTE), None)
    if spare is None:
        raise RepackError(f"{elf.name} has no program header to spare: link it with --build-id")
    skipped = end - load.offset
    tail = replace(
        load,
        offset=end,
        address=load.address + skipped,
        physical_address=load.physical_address + skipped,
        file_size=load.file_size - skipped,
        memory_size=load.memory_size - skipped,
    )
    load.file_size = load.memory_size = start - load.offset
    if tail.memory_size:
        elf.segments.remove(spare)
        elf.segments.insert(elf.segments.index(load) + 1, tail)
    elf.cut(start, end)
