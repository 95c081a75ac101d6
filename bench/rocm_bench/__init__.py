"""The bench command: our stack beside its peers, in one run. docs/performance.md has the method."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from rocm_bench import (
    cold_install,
    commands,
    cupy,
    gpu_code,
    linking,
    llama_bench,
    maths,
    matrix_cores,
    scale,
    sizes,
    start_up,
)
from rocm_bench.report import as_line
from rocm_bench.results import Figure, Outcome
from rocm_bench.workshop import Workshop
from rocm_stack.config.variants import select
from rocm_stack.system.cache import Cache, locked
from rocm_stack.system.console import say
from rocm_stack.system.errors import StackError
from rocm_stack.system.scratch import scratch

BENCHMARKS: dict[str, Callable[[Workshop], Iterable[Figure]]] = {
    "size": sizes.size,
    "rdna4-size": sizes.rdna4_size,
    "more-targets": sizes.more_targets,
    "create": linking.create,
    "first-gemm": start_up.first_gemm,
    "every-target": start_up.every_target,
    "maths-size": maths.size,
    "maths-load": maths.load,
    "maths-install": cold_install.maths_install,
    "cupy-size": cupy.size,
    "cpu": llama_bench.cpu,
    "spills": gpu_code.spills,
    "instructions": gpu_code.instructions,
    "matrix-cores": matrix_cores.matrix_cores,
    "cold-install": cold_install.cold_install,
    "idle-build": commands.idle_build,
    "detect": commands.detect,
    "self-test": linking.self_test,
    "scale": scale.scale,
}


def chosen(names: Sequence[str]) -> list[str]:
    return select(" ".join(names) or "all", "benchmark", BENCHMARKS, BENCHMARKS)


@contextmanager
def scratch_folder(cache: Cache) -> Iterator[Path]:
    """Two benchmarks at once would slow each other, so they take turns."""
    lock = locked(cache.root / "bench.lock", "the benchmarks' folder")
    with lock, scratch(cache.root / "bench") as folder:
        yield folder


def outcome_of(name: str, figures: Iterable[Figure]) -> Outcome:
    """One failure does not cost the figures before it, nor the benchmarks after it."""
    say(f"Measuring {name}")
    found: list[Figure] = []
    try:
        for figure in figures:
            # A whole run takes hours, and may be stopped before its table.
            say(as_line(figure))
            found.append(figure)
    except StackError as error:
        say(str(error))
        return Outcome(name, tuple(found), str(error))
    return Outcome(name, tuple(found))
