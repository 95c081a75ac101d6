"""What few commands need, and so is fetched or made on first use and kept in the cache."""

from collections.abc import Callable
from pathlib import Path

from rocm_stack.system.cache import Cache, locked
from rocm_stack.system.console import say
from rocm_stack.system.process import output_of
from rocm_stack.system.scratch import scratch


def cached(cache: Cache, name: str, make: Callable[[Path], object], under: str = "test") -> Path:
    path = cache.root / under / name
    with locked(path.parent / ".lock", str(path.parent)):
        if not path.exists():
            say(f"Fetching {name} (once)")
            with scratch(path.with_name("partial")) as folder:
                make(folder / "new")
                (folder / "new").rename(path)
    return path


def pip_folder(cache: Cache, prefix: Path, *specs: str, under: str = "test") -> Path:
    """A folder with these packages as pip installs them, for that environment's Python."""
    pip = prefix / "bin/python", "-m", "pip", "install", "--no-compile"
    return cached(cache, specs[0], lambda new: output_of([*pip, "--target", new, *specs]), under)
