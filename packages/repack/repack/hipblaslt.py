"""Keeps hipBLASLt from crashing where its files are not installed."""

from collections.abc import Iterable
from pathlib import Path

import msgpack

from repack.floors import ON_LOAD
from repack.split import tie_to_loader
from repack.tensile import IFSTREAM_OF_STRING

# These are in packages/kernel-loader/libraries/hipblaslt.cpp.
_STAND_INS = {
    ON_LOAD: "hip_kernel_loader_on_hipblaslt_load",
    "hipMalloc": "hip_kernel_loader_hipblaslt_malloc",
    "hipModuleLoad": "hip_kernel_loader_load_file",
    IFSTREAM_OF_STRING: "hip_kernel_loader_open_hipblaslt_stream",
}
_NO_SOLUTIONS = {"solutions": [], "library": {"type": "Problem", "rows": []}}


def guard(library: Path, prefix: Path, lacking: Iterable[str]) -> list[str]:
    """Returns the edits."""
    folder = prefix / "lib/hipblaslt/library"
    (folder / "no-solutions.dat").write_bytes(msgpack.packb(_NO_SOLUTIONS))
    # Its softmax aborts on a target with no entry. With one, the loader gets to refuse it.
    file = folder / "hipblasltExtOpLibrary.dat"
    index = msgpack.unpackb(file.read_bytes())
    file.write_bytes(msgpack.packb(dict.fromkeys(lacking, index[min(index)]) | index))
    edit = f"{file.name}: has an entry for each target"
    return [edit, *tie_to_loader(library, prefix, _STAND_INS)]
