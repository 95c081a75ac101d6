"""Times commands, and sums up their runs."""

import statistics
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TypeVar

from rocm_bench.results import Figure, Target
from rocm_stack.system.process import output_of

_Result = TypeVar("_Result")


def seconds_of(
    command: Sequence[str | Path], environment: Mapping[str, str] | None = None
) -> float:
    start = time.perf_counter()
    output_of(command, environment)
    return time.perf_counter() - start


def in_turns(runs: int, *contenders: Callable[[], _Result]) -> list[list[_Result]]:
    """Each one's results. They take turns, so that a change in the machine's load hits all."""
    rounds = [[contender() for contender in contenders] for _ in range(runs)]
    return [list(results) for results in zip(*rounds, strict=True)]


def medians(
    name: str,
    unit: str,
    ours: Sequence[float],
    peer: Sequence[float] = (),
    target: Target | None = None,
    **details: object,
) -> Figure:
    theirs = statistics.median(peer) if peer else None
    samples = {"our_runs": ours, "peer_runs": peer}
    return Figure(name, unit, statistics.median(ours), theirs, target, samples | details)
