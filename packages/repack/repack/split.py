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

FORMAT = 2
_LOADER = "lib/libhip_kernel_loader.so"
_REDIRECTS = {
    "__hipRegisterFatBinary": "hip_kernel_loader_register",
    "hipLaunchKernel": "hip_kernel_loader_launch",
}

_SECTION_NAME = ".hip_packs"
_DESCRIPTOR = struct.Struct("<II32s64s64s64sI")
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
    has_data_files: bool

    def encode(self) -> bytes:
        names = self.library.encode(), self.package.encode(), self.install.encode()
        if max(map(len, names)) > 63:
            raise RepackError(f"{self.library} and {self.package} may have at most 63 bytes each")
        return _DESCRIPTOR.pack(
            FORMAT, self.unit_count, self.fingerprint, *names, self.has_data_files
        )

    @classmethod
    def read(cls, library: Path) -> "Descriptor":
        elf = Elf.read(library)
        content = elf.contents(elf.section(_SECTION_NAME))
        _, count, digest, *names, has_data_files = _DESCRIPTOR.unpack(content)
        name, package, install = (name.rstrip(b"\0").decode() for name in names)
        return cls(count, digest, name, package, install, bool(has_data_files))


def split(
    library: Path,
    prefix: Path,
    package: str,
    install: str,
    source_id: str,
    data_files: Mapping[str, str],
) -> list[str]:
    """Edit the library in place, and return the edits.

    A library that reads files beside its packs has more imports redirected, in `data_files`.
    """
    Elf.read(library).section(".hip_fatbin")
    search_lib(library, prefix)
    units = list_units(library, prefix)
    name = library.name.partition(".so")[0]
    descriptor = Descriptor(
        len(units), fingerprint(units, source_id), name, package, install, bool(data_files)
    )

    # patchelf goes first: it can corrupt a file that has already been cut.
    imported = imports(Elf.read(library))
    if missing := data_files.keys() - imported:
        raise RepackError(f"{library.name} no longer imports {min(missing)}")
    wanted = _REDIRECTS | dict(data_files)
    redirects = {old: new for old, new in wanted.items() if old in imported}
    redirect_imports(library, redirects)
    add_needed(library, patchelf(prefix / _LOADER, "--print-soname").strip())

    elf = Elf.read(library)
    section = elf.section(".hip_fatbin")
    _link_wrappers(elf, units, section.address)
    elf.put(elf.section_names.offset + section.name, _SECTION_NAME.encode() + b"\0")
    shrink_section(elf, section, descriptor.encode())
    elf.write(library)

    if list_units(library, prefix) != units:
        raise RepackError(f"{library.name} registers other kernels after the cut than before")
    return [
        f"{library.name}: device code moved to the {package}-<gfx> packages",
        *(f"{library.name}: the import of {old} binds to {new}" for old, new in redirects.items()),
    ]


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
