"""The commands that should answer at once."""

import sys
from collections.abc import Iterator
from functools import partial

from rocm_bench.results import Figure, Target
from rocm_bench.timing import in_turns, medians, seconds_of
from rocm_bench.workshop import Workshop
from rocm_stack.system.process import output_of

# Runs on the virtual GPU, so that the start of rocm-vgpu itself is left out.
_STOPWATCH = """
import subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=sys.stderr)
print(time.perf_counter() - start)
"""


def idle_build(shop: Workshop) -> Iterator[Figure]:
    launcher = shop.variants.root / "scripts/rocm-stack"
    mirror = [f"--debian-mirror={shop.mirror}"] if shop.mirror else []
    build = [str(launcher), "build", f"--channel={shop.scratch / 'idle'}", *mirror]
    ((_, *seconds),) = in_turns(1 + shop.runs, partial(seconds_of, build))
    yield medians("build with nothing to do", "s", seconds, target=Target(3))


def detect(shop: Workshop) -> Iterator[Figure]:
    stopwatch = *shop.virtual_gpu(), "--", sys.executable, "-c", _STOPWATCH
    command = [*stopwatch, str(shop.stack / "bin/rocm-doctor"), "detect"]
    variables = shop.clean_variables(shop.scratch / "home")
    ((_, *seconds),) = in_turns(1 + shop.runs, lambda: float(output_of(command, variables)))
    yield medians("rocm-doctor detect", "s", seconds, target=Target(0.2))
