"""`install` from nothing, against the compile that a user would otherwise run."""

import os
import shutil
from collections.abc import Iterator

from rocm_bench.linking import MICROMAMBA
from rocm_bench.results import Figure, Target
from rocm_bench.timing import seconds_of
from rocm_bench.workshop import BINDINGS, Workshop
from rocm_stack.sources.mirror import VARIABLE, choose_mirror
from rocm_stack.system.cache import Cache
from rocm_stack.system.console import say


def _keep_packages(cold: Cache, users: Cache) -> None:
    """Or the other benchmarks would compile them again."""
    for key in [folder.name for folder in cold.builds.iterdir()]:
        if (package := cold.package_of(key)) and not users.package_of(key):
            users.keep_package(key, package)


def _users_variables() -> dict[str, str]:
    """The tool's own modules and programs must take no part in a compile."""
    return {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}


def _seconds_to_install(shop: Workshop, *specs: str) -> float:
    folder, mirror = shop.scratch / "cold", choose_mirror(shop.mirror, shop.cache)
    say("Installing with an empty cache. This builds everything, and prints nothing.")
    install = shop.variants.root / "scripts/rocm-stack", "install", f"--gfx={shop.gfx}"
    ours = seconds_of(
        [*install, f"--prefix={folder / 'env'}", f"--channel={folder / 'channel'}", *specs],
        _users_variables() | {"ROCM_STACK_CACHE": str(folder / "cache"), VARIABLE: mirror.url},
    )
    say(f"That took {ours / 60:.1f} min.")
    _keep_packages(Cache(folder / "cache"), shop.cache)
    shutil.rmtree(folder)
    return ours


def maths_install(shop: Workshop) -> Iterator[Figure]:
    minutes = _seconds_to_install(shop, f"rocm-libs-{shop.gfx}") / 60
    yield Figure(
        "install of the maths libraries from an empty cache", "min", minutes, None, Target(15)
    )


def cold_install(shop: Workshop) -> Iterator[Figure]:
    ours = _seconds_to_install(shop)
    developers = shop.environment("hipcc", "hip-devel", "hipblas", f"rocm-{shop.gfx}", "pip")
    say("Compiling the sdist with pip.")
    spec = f"{BINDINGS}=={shop.variants.shared_keys['llama_cpp_python_version']}"
    activated = MICROMAMBA, "run", f"--prefix={developers}", "env", "CMAKE_ARGS=-DGGML_HIP=on"
    pip = "pip", "install", "--no-cache-dir", f"--no-binary={BINDINGS}", spec
    peer = seconds_of([*activated, *pip], _users_variables() | {"PATH": os.defpath})
    name = "install from an empty cache, against pip"
    yield Figure(name, "min", ours / 60, peer / 60, Target(1.2, of_peer=True))
