"""The manual's table of targets. What it says has run comes from records."""

import re
from collections.abc import Iterable
from urllib.parse import quote

from rocm_stack.config.derived.hardware_records import FOLDER, HardwareRun, read_runs
from rocm_stack.config.derived.markdown import table
from rocm_stack.config.derived.virtual_runs import ORDERS, VirtualRun, read_virtual_runs
from rocm_stack.config.libraries import Library
from rocm_stack.config.targets import Target
from rocm_stack.config.variants import Variants

# Each with its entry, and the wave orders in which it must have passed.
_TESTS = (
    ("blas", "BLAS", ORDERS[:1]),
    ("tokens", "tokens", ORDERS[:1]),
    ("operations", "operations", ORDERS),
)


def support_table(variants: Variants) -> str:
    versions = variants.rocm_versions[::-1]
    # Libraries that get each target's code from the same place share the first one's column.
    columns: dict[tuple[str, tuple[str, ...]], Library] = {}
    for each in variants.libraries.values():
        if each.kernels and each.has_host:
            columns.setdefault((each.kernels.origin, each.kernels.only), each)
    split = columns.values()
    head = ["Target", "Cards", "Support", *(f"{library.title} code" for library in split)]
    head += [*(f"ROCm {version}" for version in versions), "Run on hardware"]
    runs, virtual = read_runs(variants), read_virtual_runs(variants)
    rows = [
        [
            *(target.name, ", ".join(target.cards), target.support),
            *(_code(library, target) for library in split),
            *(_tested(target, version, virtual) for version in versions),
            _on_hardware(run for run in runs if run.target == target.name),
        ]
        for target in variants.targets.values()
    ]
    return table(head, [], rows)


def _code(library: Library, target: Target) -> str:
    if not library.kernels or not any(library.has_kernels(rocm, target) for rocm in target.rocm):
        return "none"
    return target.origins.get(library.kernels.origin, "Debian's" if library.debs else "compiled")


def _tested(target: Target, version: str, runs: Iterable[VirtualRun]) -> str:
    if version not in target.rocm:
        return "no packages"
    own = [run for run in runs if (run.rocm, run.target) == (version, target.name)]
    entries = []
    for test, name, orders in _TESTS:
        passed = {run.order: run.passed for run in own if run.test == test}
        outcomes = [passed.get(order) for order in orders]
        if False in outcomes:
            entries.append(f"**{name} failed**")
        elif all(outcomes):
            entries.append(name)
    return ", ".join(entries) or "no record"


def _on_hardware(runs: Iterable[HardwareRun]) -> str:
    def plain(text: str) -> str:
        # A record comes from someone else's machine, and its text must not become markup.
        return " ".join(re.findall(r"[A-Za-z0-9.+/-]+", text))

    def link(run: HardwareRun) -> str:
        return f"[{plain(run.card)}, ROCm {plain(run.rocm)}](../{FOLDER}/{quote(run.file.name)})"

    return "; ".join(dict.fromkeys(map(link, runs))) or "no record"
