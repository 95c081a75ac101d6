"""Runs a builder for the builds that the cache lacks."""

import os
import shutil
from collections.abc import Callable, Sequence
from pathlib import Path

from rocm_stack.build.builders import Builder, set_up
from rocm_stack.build.export.contents import check_contents
from rocm_stack.build.indexing import link_into
from rocm_stack.build.plan import Build, inputs_hash
from rocm_stack.build.schedule import Clock, Machine, about, next_build
from rocm_stack.build.shelf import DEFAULT_BUILDER, Shelf
from rocm_stack.config.variants import Variants
from rocm_stack.system.cache import Cache, locked
from rocm_stack.system.console import say
from rocm_stack.system.credentials import UNWRAPPED, redact_traces
from rocm_stack.system.errors import StackError
from rocm_stack.system.process import Job, first_to_end
from rocm_stack.system.scratch import scratch

# The user's toolchain settings must not reach a build whose hash knows nothing of them.
_KEPT_OUT = (
    *("CC", "CXX", "CFLAGS", "CXXFLAGS", "CPPFLAGS", "LDFLAGS", "CPATH", "LIBRARY_PATH"),
    *("LD_LIBRARY_PATH", "LD_PRELOAD", "PYTHONPATH"),
    # These would hide the virtual GPU from the recipes' tests.
    *("ROCR_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES", "GPU_DEVICE_ORDINAL"),
)
_KEPT_OUT_PREFIXES = (
    "CMAKE_",
    "CCACHE_",
    "HIP",
    "ROCM_PATH",
    "HSA_",
    *("ROCBLAS_", "ROCFFT_", "ROCSOLVER_", "ROCSPARSE_"),
    "RATTLER_BUILD_",
    "ROCM_VGPU_",
    "GGML_",
)


Audit = Callable[[Path, Sequence[Path], Cache], None]
"""Raises unless a new package is fit to join these others."""


def build_missing(builds: Sequence[Build], variants: Variants, shelf: Shelf, audit: Audit) -> None:
    cache = shelf.cache
    with locked(cache.root / "work.lock", "the build folder") as lock, scratch(cache.work) as work:
        # Another command may have built some while we waited.
        waiting = shelf.missing(builds)
        total, running = len(waiting), dict[Job, Build]()
        retried: set[Build] = set()
        builder = set_up(shelf.builder, cache, lock)
        machine = Machine.here()
        clock = Clock(waiting, machine)

        def time_left() -> str:
            shares = dict.fromkeys(waiting, 0.0) | {b: job.share_done for job, b in running.items()}
            return f"{about(clock.seconds_left(shares))} left"

        try:
            while waiting or running:
                has_room = builder.runs_side_by_side or not running
                if has_room and (build := next_build(waiting, running.values(), machine)):
                    waiting.remove(build)
                    say(f"[{total - len(waiting)}/{total}] {build}")
                    running[_start(build, variants, shelf, builder, work, lock)] = build
                    continue
                job = first_to_end(running, time_left)
                if _lost_a_race(job) and running[job] not in retried:
                    retried.add(build := running.pop(job))
                    shutil.rmtree(job.writes_to, ignore_errors=True)
                    waiting.insert(0, build)
                    continue
                job.finish()
                _keep(running[job], builds, job.writes_to, shelf, audit)
                shutil.rmtree(job.writes_to, ignore_errors=True)
                say(f"  {running.pop(job)}: built, tested and audited in {job.elapsed}")
        finally:
            for job in running:
                job.stop()
            if package_cache := builder.environment.get("CONDA_PKGS_DIRS"):
                redact_traces(Path(package_cache))


def _lost_a_race(job: Job) -> bool:
    """Two rattler-builds may unpack the same new package, one while the other links its files."""
    return job.child.returncode != 0 and b"dependencies: failed to link" in job.log.read_bytes()


def _start(
    build: Build, variants: Variants, shelf: Shelf, builder: Builder, folder: Path, lock: int
) -> Job:
    cache = shelf.cache
    # A compile has the same paths every time, so that ccache knows it again.
    work = folder / (build.package.name if build.package.compiles else build.inputs_hash)
    # It takes what the quick builds leave, since the next compile waits for those.
    politely = ["nice"] if build.package.compiles else []
    # Builders take our packages from their output folder, which holds only the right builds.
    link_into(work, shelf.files(build.dependencies))
    return Job(
        f"Building {build.package.name}",
        [*politely, *builder.command(build, variants, work)],
        cache.logs / f"{shelf.place(build)}.log",
        writes_to=work,
        environment={**_environment(cache, work), **builder.environment},
        lock=lock,
    )


def _keep(build: Build, plan: Sequence[Build], work: Path, shelf: Shelf, audit: Audit) -> None:
    """Move the package to the cache, if it passes its audit."""
    package, cache = build.package, shelf.cache
    made = [*work.glob(f"*/{package.name}-{package.version}-*h{build.inputs_hash}_*.conda")]
    if len(made) != 1:
        raise StackError(
            f"The recipe {package.recipe.name} made no package with its inputs_hash.",
            "give it a build string like those of the other recipes.",
        )
    if inputs_hash(package, build.inputs) != build.inputs_hash:
        raise StackError(
            f"The files of {package.name} changed during its build.", "run this again."
        )
    if shelf.builder != DEFAULT_BUILDER:
        check_contents(package, made[0])

    audit(made[0], shelf.files(other for other in plan if other.rocm == build.rocm), cache)
    cache.keep_package(shelf.place(build), made[0])


def _environment(cache: Cache, work: Path) -> dict[str, str]:
    kept = {
        name: value
        for name, value in os.environ.items()
        if name not in _KEPT_OUT and not name.startswith(_KEPT_OUT_PREFIXES)
    }
    (work / "tmp").mkdir()
    return kept | {
        "ROCM_STACK_CACHE": str(cache.root),
        "NO_COLOR": "1",
        **UNWRAPPED,
        "RATTLER_CACHE_DIR": str(cache.rattler),
        # Test environments are then on the cache's disk, and go with the build folder.
        "TMPDIR": str(work / "tmp"),
        # A package is the same whatever GPU the build machine has. Its tests use a virtual one.
        "ROCM_STACK_SELFTEST": "off",
    }
