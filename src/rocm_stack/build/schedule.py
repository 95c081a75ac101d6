"""Which build starts next, and about how long builds take."""

import math
import os
import time
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import psutil

from rocm_stack.build.plan import Build

# Splitting a library of a gigabyte takes the most.
_MEMORY_PER_BUILD = 3 << 30
_MEMORY_PER_COMPILER = 3 << 29
# Solving, unpacking, testing and auditing, which use one core.
_SECONDS_PER_BUILD = 30
# The slowest files of a compile keep further cores from helping.
_MOST_USEFUL_CORES = 16
# Before this share of the work, its pace says little.
_TELLING_SHARE = 0.1


@dataclass(frozen=True)
class Machine:
    cores: int
    memory: int

    @classmethod
    def here(cls) -> "Machine":
        return cls(os.process_cpu_count() or 1, psutil.virtual_memory().total)

    def fits(self, builds: Collection[Build]) -> bool:
        """A build more than the cores, and a second compile, fill the others' pauses."""
        compiles = [build.package.name for build in builds if build.package.compiles]
        quick = len(builds) - len(compiles)
        memory = quick * _MEMORY_PER_BUILD + len(compiles) * self.cores * _MEMORY_PER_COMPILER
        # Two compiles of one name would share a folder.
        apart = len({*compiles}) == len(compiles) <= 2
        return apart and quick <= min(self.cores + 1, 4) and memory <= self.memory

    def seconds_for(self, build: Build) -> float:
        """Its share of the wait, with an empty ccache."""
        minutes = build.package.rendered.get("extra", {}).get("compile_minutes", 0)
        compiling = 60 * minutes / min(self.cores, _MOST_USEFUL_CORES) * build.package.compiles
        return float(compiling + _SECONDS_PER_BUILD / min(self.cores, 2))


def next_build(
    waiting: Sequence[Build], running: Collection[Build], machine: Machine
) -> Build | None:
    """The one to start now, if any. Quick builds go first, so that a failure shows early."""
    unfinished = {build.key for build in (*waiting, *running)}
    ready = [b for b in waiting if not any(d.key in unfinished for d in b.dependencies)]
    fitting = [build for build in ready if not running or machine.fits([*running, build])]
    return min(fitting, key=lambda build: build.package.compiles, default=None)


def about(seconds: float) -> str:
    return f"about {math.ceil(seconds / 60)} min"


class Clock:
    """The estimate, corrected by the pace so far."""

    def __init__(self, builds: Collection[Build], machine: Machine) -> None:
        self.machine, self.started = machine, time.monotonic()
        self.total = sum(map(machine.seconds_for, builds))

    def seconds_left(self, shares_done: Mapping[Build, float]) -> float:
        """Of the builds that are not finished."""
        left = sum(self.machine.seconds_for(b) * (1 - share) for b, share in shares_done.items())
        if (done := self.total - left) < self.total * _TELLING_SHARE:
            return left
        return left * (time.monotonic() - self.started) / done
