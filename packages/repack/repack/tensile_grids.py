"""Keeps rocBLAS from choosing a kernel whose grid is too tall for gfx12."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

import msgpack

# A workgroup's y has 16 bits there. It counts the tiles of columns, times the parts of a sum.
_MOST_GROUPS = 1 << 16
_COLUMNS = 1  # The index of that size in a problem.
_GFX12 = {
    "type": "AMDGPU",
    "value": {
        "type": "Or",
        "value": [{"type": "Processor", "value": gfx} for gfx in ("gfx1200", "gfx1201")],
    },
}


def _most_columns(solution: Any) -> int:
    sizes = solution["sizeMapping"]
    return int(_MOST_GROUPS // sizes["globalSplitU"] * sizes["macroTile"][_COLUMNS])


def _with_only(indexes: Collection[int], node: Any) -> Any:
    if isinstance(node, list):
        return [_with_only(indexes, item) for item in node]
    if not isinstance(node, dict):
        return node
    if "table" in node:
        return node | {"table": [row for row in node["table"] if row["index"] in indexes]}
    return {key: _with_only(indexes, value) for key, value in node.items()}


def within_grids(file: Any) -> Any:
    """On gfx12, a problem chooses among the kernels that cover it. Other GPUs choose as before."""
    most = {solution["index"]: _most_columns(solution) for solution in file["solutions"]}
    by_columns = [
        {
            "predicate": {"type": "SizeLessThan", "index": _COLUMNS, "value": limit + 1},
            "library": _with_only({i for i in most if most[i] >= limit}, file["library"]),
        }
        for limit in sorted(set(most.values()))
    ]
    by_gpu = [
        {"predicate": {"type": "Not", "value": _GFX12}, "library": file["library"]},
        {"predicate": _GFX12, "library": {"type": "Problem", "rows": by_columns}},
    ]
    return file | {"library": {"type": "Hardware", "rows": by_gpu}}


def limit_fallbacks(prefix: Path) -> list[str]:
    """gfx12 has no other Tensile kernels. If none fits, rocBLAS takes its own, or fails."""
    for file in prefix.glob("lib/rocblas/*/library/*_fallback.dat"):
        file.write_bytes(msgpack.packb(within_grids(msgpack.unpackb(file.read_bytes()))))
    return [f"*_fallback.dat: gfx12 gets no kernel with more than {_MOST_GROUPS} workgroups in y"]
