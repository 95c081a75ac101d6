"""The manual's table of AMD's tests on the virtual GPU, from the runs that were recorded."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from rocm_doctor.upstream import cases
from rocm_doctor.upstream.suites import SUITES
from rocm_stack.config.derived.markdown import table
from rocm_stack.config.variants import Variants
from rocm_stack.system.errors import UsageError

RUNS = "docs/upstream-runs.jsonl"
# One of each family, and gfx1031, whose code is relabelled.
TARGETS = "gfx906", "gfx90a", "gfx1010", "gfx1030", "gfx1031", "gfx1100", "gfx1201"
ORDERS = "forward", "reverse", "seed:1"
_REASONS = {
    "Not drawn": [cases.NOT_DRAWN],
    "Large": [cases.LARGE],
    "No work": [cases.NO_WORK],
    "Unavailable": [cases.UNAVAILABLE, cases.NO_KERNELS],
    "Skipped": [cases.SKIPPED, cases.ABANDONED],
}

Runs = Mapping[tuple[str, str, str], Any]
"""By suite, target and wave order: the details of verify's result, and the share and seed."""


def read_runs(text: str) -> Runs:
    runs = (json.loads(line) for line in text.splitlines())
    return {(run["suite"], run["target"], run["order"]): run for run in runs}


def suites_of(variants: Variants, target: str) -> list[str]:
    kernels = (library.kernels for library in variants.libraries.values())
    built = {each.package for each in kernels if each and target in (each.only or [target])}
    return [name for name, suite in SUITES.items() if built.issuperset(suite.kernels)]


def upstream_table(variants: Variants) -> str:
    file = variants.root / RUNS
    try:
        runs = read_runs(file.read_text())
        notes = [*_findings(runs), *_not_run(variants, runs)]
        return _table(runs) + "".join(["\n" if notes else "", *(f"- {n}\n" for n in notes), "\n"])
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise UsageError(
            f"{file} does not hold records of runs: {error!r}.",
            "restore it, for example with git restore.",
        ) from None


def _counts(run: Any) -> tuple[str, ...]:
    left_out = (sum(run["left_out"].get(why, 0) for why in group) for group in _REASONS.values())
    routines = f"{run['routines']} of {run['routines'] + len(run['unreached'])}"
    return routines, *(f"{number:,}" for number in (run["ran"], run["passed"], *left_out))


def _table(runs: Runs) -> str:
    """Wave orders with the same counts share a row, and then so do targets."""
    rows: list[list[str]] = []
    for name, suite in SUITES.items():
        alike: dict[tuple[str, ...], list[str]] = defaultdict(list)
        for target in TARGETS:
            orders: dict[tuple[str, ...], list[str]] = defaultdict(list)
            for order in ORDERS:
                if run := runs.get((name, target, order)):
                    orders[_counts(run)].append(order)
            for counts, same in orders.items():
                alike[(_orders(same), *counts)].append(target)
        rows += [[suite.title, ", ".join(targets), *cells] for cells, targets in alike.items()]
    return table(
        ["Suite", "Targets", "Wave orders"], ["Routines", "Ran", "Passed", *_REASONS], rows
    )


def _orders(orders: Sequence[str]) -> str:
    return "all three" if len(orders) == len(ORDERS) else ", ".join(orders)


def _quoted(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in sorted(set(names)))


def _findings(runs: Runs) -> Iterator[str]:
    for name, suite in SUITES.items():
        own = {key: run for key, run in runs.items() if key[0] == name}
        for (_, target, order), run in own.items():
            if failed := _quoted(run["failed"]):
                yield f"**Failed**, of {suite.title} on {target}, {order}: {failed}."
        if unreached := _quoted(routine for run in own.values() for routine in run["unreached"]):
            yield f"Not reached, of {suite.title}, on some or all targets: {unreached}."


def _not_run(variants: Variants, runs: Runs) -> Iterator[str]:
    for target in TARGETS:
        suites, lacking = suites_of(variants, target), defaultdict(list)
        for name in suites:
            if orders := [order for order in ORDERS if (name, target, order) not in runs]:
                lacking[_orders(orders)].append(SUITES[name].title)
        for which, titles in lacking.items():
            what = "every suite" if len(titles) == len(suites) else ", ".join(titles)
            yield f"**Not run** on {target}: {what}, in these orders: {which}."
