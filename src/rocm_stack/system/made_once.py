"""What the tests and benchmarks fetch or make once, and keep in the cache."""

from collections.abc import Callable
from pathlib import Path

from rocm_stack.system.cache import Cache, locked
from rocm_stack.system.console import say
from rocm_stack.system.process import output_of
from rocm_stack.system.scratch import scratch


def cached(cache: Cache, name: str, make: Callable[[Path], object]) -> Path:
    path = cache.root / "test" / name
    with locked(path.parent / ".lock", "the tests' downloads"):
        if not path.exists():
            say(f"Fetching {name} (once)")
            with scratch(path.with_name("partial")) as folder:
                make(folder / "new")
                (folder / "new").rename(path)
    return path


def pip_folder(cache: Cache, prefix: Path, *specs: str) -> Path:
    """A folder with these packages as pip installs them, for that environment's Python."""
    pip = prefix / "bin/python", "-m", "pip", "install", "--no-compile"
    return cached(cache, specs[0], lambda folder: output_of([*pip, "--target", folder, *specs]))
