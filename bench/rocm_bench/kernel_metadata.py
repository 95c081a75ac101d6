"""What the compiler recorded of each GPU kernel: its registers, spills and scratch memory."""

import io
import mmap
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import msgpack
from elftools.elf.elffile import ELFFile

from repack.kernel_pack import decode
from repack.offload_bundle import read_bundles
from rocm_stack.system.process import output_of

_DEMANGLER = Path(sys.prefix, "bin/x86_64-conda-linux-gnu-c++filt")


@dataclass(frozen=True)
class Kernel:
    vector_registers: int
    spilled_registers: int
    """Vector registers only: scalar ones spill into those, and not to memory."""
    scratch_bytes: int


def in_pack(pack: Path) -> dict[str, Kernel]:
    return kernels(entry.code for entry in decode(pack.read_bytes()))


def in_library(library: Path, gfx: str) -> dict[str, Kernel]:
    """Of an unsplit library, which can have gigabytes."""
    with library.open("rb") as file:
        section = ELFFile(file).get_section_by_name(".hip_fatbin")
        data = memoryview(mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ))
    bundles = read_bundles(data[section["sh_offset"] :][: section["sh_size"]], gfx)
    return kernels(code for bundle in bundles for code in bundle.values())


def kernels(code_objects: Iterable[bytes]) -> dict[str, Kernel]:
    """By name and template arguments. The parameters change with each release of ggml."""
    found = dict(kernel for code in code_objects for kernel in _read(code))
    names = output_of([_DEMANGLER, "--no-params"], given="\n".join(found)).splitlines()
    return dict(zip(names, found.values(), strict=True))


def counterparts(names: Iterable[str], others: Mapping[str, Kernel]) -> dict[str, Kernel]:
    """Each name's kernel in another release, which may have more template arguments, or fewer.

    Of several, it is the one that spills least.
    """
    wanted = {name: _parts(name) for name in names}
    lengths = {parts[0]: len(parts) for parts in wanted.values()}
    by_start: dict[tuple[str, ...], Kernel] = {}
    for name in sorted(others, key=lambda name: others[name].spilled_registers):
        function, *_ = parts = _parts(name)
        lengths[function] = min(len(parts), lengths.get(function, 0))
        by_start.setdefault(parts[: lengths[function]], others[name])
    starts = {name: parts[: lengths[parts[0]]] for name, parts in wanted.items()}
    return {name: by_start[start] for name, start in starts.items() if start in by_start}


def _parts(name: str) -> tuple[str, ...]:
    """The function, and its template arguments."""
    return tuple(re.split("<|, ", name.removesuffix(">")))


def _read(code: bytes) -> Iterator[tuple[str, Kernel]]:
    for note in ELFFile(io.BytesIO(code)).get_section_by_name(".note").iter_notes():
        if note["n_name"] == "AMDGPU":
            for kernel in msgpack.unpackb(note["n_descdata"])["amdhsa.kernels"]:
                sizes = ".vgpr_count", ".vgpr_spill_count", ".private_segment_fixed_size"
                yield kernel[".name"], Kernel(*(kernel[size] for size in sizes))
