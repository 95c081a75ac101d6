"""The outcomes as a table, and as JSON."""

import json
import os
import platform
import re
from collections.abc import Sequence
from dataclasses import asdict
from datetime import date
from pathlib import Path

from rocm_bench.results import Figure, Outcome

FORMAT = 1
_HEADINGS = ("Measure", "Ours", "Peer", "Ratio", "Target", "Result")
_VERDICTS = {True: "met", False: "MISSED", None: ""}


def _amount(value: float | None, unit: str) -> str:
    if value is None:
        return ""
    digits = f"{value:,.0f}" if value >= 100 or value == int(value) else f"{value:#.3g}"
    return f"{digits.rstrip('.')} {unit}"


def _cells(figure: Figure) -> tuple[str, ...]:
    goal = ""
    if target := figure.target:
        bound = f"{target.limit:g}x" if target.of_peer else f"{target.limit:g} {figure.unit}"
        goal = f"{'>=' if target.at_least else '<='} {bound}"
    amounts = (_amount(value, figure.unit) for value in (figure.ours, figure.peer))
    ratio = "" if figure.ratio is None else f"{figure.ratio:.2f}x"
    return figure.name, *amounts, ratio, goal, _VERDICTS[figure.met]


def as_line(figure: Figure) -> str:
    name, ours, peer, *_ = _cells(figure)
    return f"{name}: {ours}, and the peer {peer}" if peer else f"{name}: {ours}"


def as_table(outcomes: Sequence[Outcome]) -> str:
    """In Markdown, to be pasted into a page or a report."""
    rows = [_HEADINGS, *(_cells(figure) for outcome in outcomes for figure in outcome.figures)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, tuple("-" * width for width in widths))
    lines = [f"| {' | '.join(map(str.ljust, row, widths))} |" for row in rows]
    failures = [f"\n{o.benchmark} was NOT MEASURED: {o.error}" for o in outcomes if o.error]
    return "\n".join([*lines, *failures])


def as_json(outcomes: Sequence[Outcome]) -> str:
    processors = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    machine = {
        "processor": next(iter(processors), platform.machine()),
        "cores": os.process_cpu_count(),
        "linux": platform.release(),
    }
    benchmarks = {
        outcome.benchmark: {
            "error": outcome.error,
            "figures": [asdict(f) | {"ratio": f.ratio, "met": f.met} for f in outcome.figures],
        }
        for outcome in outcomes
    }
    report = {"format": FORMAT, "date": str(date.today()), "machine": machine}
    return json.dumps(report | {"benchmarks": benchmarks}, indent=2)
