"""From the start of a process to its first finished GEMM, on the virtual GPU."""

import sys
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from rocm_bench.results import Figure, Target
from rocm_bench.search_paths import remove_rpath
from rocm_bench.timing import in_turns, medians
from rocm_bench.workshop import Workshop
from rocm_stack.system.process import output_of

_COMPILER = Path(sys.prefix, "bin/x86_64-conda-linux-gnu-gcc")


@dataclass(frozen=True)
class Start:
    seconds: float
    peak_megabytes: float


@dataclass(frozen=True)
class Contender:
    libraries: Path
    loader: Sequence[str] = ()


def compile_program(folder: Path, name: str = "first_gemm") -> Path:
    source, program = Path(__file__).with_name(f"{name}.c"), folder / name
    output_of([_COMPILER, "-O2", "-Wall", "-Wextra", "-Werror", source, "-o", program])
    remove_rpath(program)
    return program


def one_start(
    program: Path, under: Sequence[str | Path], contender: Contender, home: Path
) -> Start:
    """comgr keeps its cache in `home`."""
    (rocblas,) = contender.libraries.glob("librocblas.so.?")
    command = [*under, program, "--start", *contender.loader, program, rocblas]
    started, finished, kibibytes = output_of(command, {"HOME": str(home)}).split()
    return Start(float(finished) - float(started), int(kibibytes) * 1024 / 1e6)


def _race(shop: Workshop, warm: bool, *contenders: Contender) -> list[list[Start]]:
    program, under = compile_program(shop.scratch), [*shop.virtual_gpu(), "--"]

    def start(contender: Contender, home: str) -> Start:
        folder = home if warm else tempfile.mkdtemp(dir=shop.scratch)
        return one_start(program, under, contender, Path(folder))

    runs = [partial(start, each, tempfile.mkdtemp(dir=shop.scratch)) for each in contenders]
    # The first round reads the files into memory.
    return [starts[1:] for starts in in_turns(1 + shop.runs, *runs)]


def first_gemm(shop: Workshop) -> Iterator[Figure]:
    debian = shop.debian.rocblas
    contenders = Contender(shop.stack / "lib"), Contender(debian.libraries, debian.loader)
    for cache in ("cold", "warm"):
        starts = _race(shop, cache == "warm", *contenders)
        ours, peer = ([start.seconds for start in each] for each in starts)
        target = Target(1.1, of_peer=True)
        name = f"First GEMM, comgr cache {cache}"
        yield medians(name, "s", ours, peer, target, peer_packages=debian.versions)


def every_target(shop: Workshop) -> Iterator[Figure]:
    packages = [f"rocblas-tensile-{gfx}" for gfx in shop.variants.targets_of(shop.rocm)]
    contenders = Contender(shop.environment(*packages) / "lib"), Contender(shop.stack / "lib")
    starts, target = _race(shop, True, *contenders), Target(1.1, of_peer=True)
    name = f"First GEMM with {len(packages)} targets installed, against one"
    every, one = ([start.seconds for start in each] for each in starts)
    yield medians(f"{name}: time", "s", every, one, target)
    every, one = ([start.peak_megabytes for start in each] for each in starts)
    yield medians(f"{name}: memory", "MB", every, one, target)
