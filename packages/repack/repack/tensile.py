"""Installs one target's Tensile files. docs/internals.md explains the edits."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import msgpack

from repack import RepackError
from repack.relabel import Relabel

_INDEX = "TensileLibrary_lazy_{}.dat"
# Its tuned SGEMM overwrites registers that it still needs, when only A is transposed.
_WRONG_WHEN_TUNED = "gfx803"

IFSTREAM_OF_STRING = (
    "_ZNSt14basic_ifstreamIcSt11char_traitsIcEEC1ERKNSt7__cxx1112basic_stringIcS1_SaIcEEE"
    "St13_Ios_Openmode"
)
# The imports that go to the stand-ins in packages/kernel-loader/tensile.
REDIRECTS = {
    "dl_iterate_phdr": "hip_kernel_loader_iterate_phdr",
    "hipGetDevicePropertiesR0600": "hip_kernel_loader_device_properties",
    "getenv": "hip_kernel_loader_getenv",
    "abort": "hip_kernel_loader_abort",
    "access": "hip_kernel_loader_access",
    "glob": "hip_kernel_loader_glob",
    IFSTREAM_OF_STRING: "hip_kernel_loader_open_stream",
}


def _never_preloaded(node: Any) -> Any:
    """rocblas_initialize() reads, and needs, every file whose name starts with TensileLibrary."""
    if isinstance(node, list):
        return [_never_preloaded(item) for item in node]
    if not isinstance(node, dict):
        return node
    if node.get("type") == "Placeholder":
        return node | {"value": f"./{node['value']}"}
    return {key: _never_preloaded(value) for key, value in node.items()}


def merged_index(indexes: Mapping[str, Any], origin: str) -> Any:
    """The origin's index, with the tuned rows of every other target too.

    rocBLAS reads only the index of the GPU that is used first, for all GPUs.
    """
    rows = []
    for name, index in sorted(indexes.items()):
        *tuned, fallback = index["library"]["rows"]
        conditions = [row["predicate"]["type"] for row in (*tuned, fallback)]
        if conditions != [*["AMDGPU"] * len(tuned), "TruePred"]:
            raise RepackError(f"{_INDEX.format(name)} is not tuned rows and then a fallback")
        if name != _WRONG_WHEN_TUNED:
            rows += tuned if name == origin else _never_preloaded(tuned)
    library = indexes[origin]["library"]
    return indexes[origin] | {"library": library | {"rows": [*rows, library["rows"][-1]]}}


def install(unpacked: Path, prefix: Path, gfx: str, relabel: Relabel | None) -> Iterator[str]:
    """Move the files from `unpacked`, which also has every target's index. Yields the edits."""
    origin = relabel.origin if relabel else gfx
    start, _, end = _INDEX.partition("{}")
    index_files = sorted(unpacked.glob(f"lib/rocblas/*/library/{_INDEX.format('*')}"))
    indexes = {
        file.name.removeprefix(start).removesuffix(end): msgpack.unpackb(file.read_bytes())
        for file in index_files
    }
    if origin not in indexes:
        raise RepackError(f"Debian's rocBLAS has no Tensile files for {origin}")
    source = index_files[0].parent
    folder = prefix / source.relative_to(unpacked)
    folder.mkdir(parents=True, exist_ok=True)
    for file in source.glob(f"*{origin}[.-]*"):
        if file.match(f"*_Dijk_{_WRONG_WHEN_TUNED}.*"):
            yield f"{file.name}: left out, for the fallback kernels"
            continue
        if relabel and file.suffix != ".dat":
            file.write_bytes(relabel.file(file.read_bytes()))
        file.rename(folder / (relabel.name(file.name) if relabel else file.name))
    index = merged_index(indexes, origin)
    (folder / _INDEX.format(gfx)).write_bytes(msgpack.packb(index))
    yield f"{_INDEX.format(gfx)}: has the tuned rows of the other targets too"
    if relabel:
        yield f"the Tensile files: {relabel}"
