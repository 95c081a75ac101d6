"""The manual's table of ggml's own tests on each family, from the runs that were recorded."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from rocm_stack.config.derived.markdown import table
from rocm_stack.config.derived.virtual_runs import ORDERS, Counts, VirtualRun, read_virtual_runs
from rocm_stack.config.variants import Variants

_COUNTS = "Size", "Operations", "Ran", "Passed", "Failed", "Left out", "Unsupported"


def families(variants: Variants) -> dict[str, tuple[str, str]]:
    """The newest ROCm version that has each one, and the target that stands for it there."""
    found = {
        family: (rocm, gfx)
        for rocm in variants.rocm_versions
        for family, gfx in variants.typical_targets(rocm).items()
    }
    return dict(sorted(found.items(), key=lambda item: [*variants.targets].index(item[1][1])))


def operations_table(variants: Variants) -> str:
    runs = [run for run in read_virtual_runs(variants) if run.test == "operations"]
    rows: list[list[str]] = []
    for family, (rocm, gfx) in families(variants).items():
        own = [run for run in runs if (run.rocm, run.target) == (rocm, gfx)]
        rows += ([family, gfx, rocm, *cells] for cells in _by_order(own))
    return table(["Family", "Target", "ROCm", "Wave order"], _COUNTS, rows)


def _by_order(runs: Sequence[VirtualRun]) -> Iterator[list[str]]:
    """Orders with the same counts share a row."""
    counts, alike = {run.order: run.counts for run in runs}, defaultdict(list)
    for order in ORDERS:
        alike[_cells(counts.get(order))].append(order)
    for cells, orders in alike.items():
        yield ["both" if len(orders) == len(ORDERS) else orders[0], *cells]


def _cells(counts: Counts | None) -> tuple[str, ...]:
    if not counts:
        return "no record", *[""] * (len(_COUNTS) - 1)
    failed = len(counts.failed)
    numbers = counts.max_size, counts.operations, counts.passed + failed, counts.passed, failed
    return tuple(f"{number:,}" for number in (*numbers, counts.left_out, counts.unsupported))
