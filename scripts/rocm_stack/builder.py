"""Runs rattler-build for the builds that the cache lacks."""

import os
import shutil
import time
from collections.abc import Sequence

from rocm_stack import channel
from rocm_stack.audit import RULES, Finding
from rocm_stack.cache import Cache, locked
from rocm_stack.console import say
from rocm_stack.errors import StackError
from rocm_stack.package_audit import audit_installed, shared_paths
from rocm_stack.plan import Build, inputs_hash
from rocm_stack.process import duration, run_logged
from rocm_stack.recipes import variant_arguments
from rocm_stack.variants import Variants

# The default level takes minutes longer for a few percent.
_PACKAGE_FORMAT = "conda:9"
# The user's toolchain settings must not reach a build whose hash knows nothing of them.
_KEPT_OUT = (
    *("CC", "CXX", "CFLAGS", "CXXFLAGS", "CPPFLAGS", "LDFLAGS", "CPATH", "LIBRARY_PATH"),
    *("LD_LIBRARY_PATH", "LD_PRELOAD", "PYTHONPATH"),
)
_KEPT_OUT_PREFIXES = ("CMAKE_", "CCACHE_", "HIP", "ROCM_PATH", "HSA_", "ROCBLAS_", "RATTLER_BUILD_")


def build_missing(builds: Sequence[Build], variants: Variants, cache: Cache) -> None:
    with locked(cache.root / "work.lock", "the build folder") as lock:
        # Another command may have built some while we waited.
        missing = [build for build in builds if not cache.package_of(build.key)]
        for number, build in enumerate(missing, 1):
            started = time.monotonic()
            say(f"[{number}/{len(missing)}] {build.package.name} {build.package.version}")
            try:
                _build(build, builds, variants, cache, lock)
            finally:
                shutil.rmtree(cache.work, ignore_errors=True)
            say(f"  built, tested and audited in {duration(time.monotonic() - started)}")


def _build(
    build: Build, plan: Sequence[Build], variants: Variants, cache: Cache, lock: int
) -> None:
    package = build.package
    # rattler-build takes our packages from its output folder, which holds only the right builds.
    shutil.rmtree(cache.work, ignore_errors=True)
    channel.link_into(cache.work, cache.packages_of(d.key for d in build.dependencies))
    overrides = {k: v for k, v in package.variant.items() if k == "channel_targets"}
    if gfx := package.variant.get("gfx_target"):
        overrides |= variants.targets[gfx].variant_keys
    command = [
        *("rattler-build", "build", f"--recipe={package.recipe}", f"--output-dir={cache.work}"),
        *variant_arguments(
            variants.files(build.rocm), overrides | {"inputs_hash": build.inputs_hash}
        ),
        f"--channel={channel.conda_forge()}",
        f"--package-format={_PACKAGE_FORMAT}",
        # The same paths every time, so that ccache knows a compile again.
        "--no-build-id",
        "--log-style=plain",
        "--color=never",
    ]
    run_logged(
        f"Building {package.name}",
        command,
        cache.logs / f"{build.key}.log",
        writes_to=cache.work,
        environment=_environment(cache),
        lock=lock,
    )
    made = [*cache.work.glob(f"*/{package.name}-{package.version}-*h{build.inputs_hash}_*.conda")]
    if len(made) != 1:
        raise StackError(
            f"The recipe {package.recipe.name} made no package with its inputs_hash.",
            "give it a build string like those of the other recipes.",
        )
    if inputs_hash(package, build.dependencies) != build.inputs_hash:
        raise StackError(
            f"The files of {package.name} changed during its build.", "run this again."
        )

    channels = [cache.work.as_uri(), channel.conda_forge()]
    findings = audit_installed(package.name, channels, cache.work / "audit", cache.rattler)
    siblings = [cache.package_of(other.key) for other in plan if other.rocm == build.rocm]
    shared = shared_paths([*filter(None, siblings), *made])
    _refuse(package.name, sorted({*findings, *shared}))
    cache.keep_package(build.key, made[0])


def _environment(cache: Cache) -> dict[str, str]:
    kept = {
        name: value
        for name, value in os.environ.items()
        if name not in _KEPT_OUT and not name.startswith(_KEPT_OUT_PREFIXES)
    }
    (cache.work / "tmp").mkdir()
    return kept | {
        "ROCM_STACK_CACHE": str(cache.root),
        "NO_COLOR": "1",
        "RATTLER_CACHE_DIR": str(cache.rattler),
        # Test environments are then on the cache's disk, and go with the build folder.
        "TMPDIR": str(cache.work / "tmp"),
        # A package is the same whatever GPU the build machine has. Its tests check linkage.
        "ROCM_STACK_SELFTEST": "off",
    }


def _refuse(name: str, findings: Sequence[Finding]) -> None:
    if findings:
        lines = "".join(f"\n  {finding}" for finding in findings)
        raise StackError(f"{name} failed its audit:{lines}", RULES[findings[0].rule])
