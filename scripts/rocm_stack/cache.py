"""The layout of $ROCM_STACK_CACHE, and the locks that let commands share it."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from rocm_stack.console import say


@dataclass(frozen=True)
class Cache:
    root: Path

    @classmethod
    def from_environment(cls) -> "Cache":
        user_cache = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
        root = os.environ.get("ROCM_STACK_CACHE") or Path(user_cache) / "rocm-stack"
        return cls(Path(root).absolute())

    @property
    def downloads(self) -> Path:
        return self.root / "downloads"

    @property
    def builds(self) -> Path:
        """Finished, audited packages: one folder per recipe and hash of inputs."""
        return self.root / "builds"

    @property
    def work(self) -> Path:
        return self.root / "work"

    @property
    def logs(self) -> Path:
        return self.root / "logs"

    @property
    def rattler(self) -> Path:
        """rattler-build's copies of conda-forge's index and packages."""
        return self.root / "rattler"

    def package_of(self, key: str) -> Path | None:
        return next((self.builds / key).glob("*/*.conda"), None)

    def keep_package(self, key: str, package: Path) -> None:
        """Move a package in from the build folder. It is there whole or not at all."""
        folder = self.builds / key / package.parent.name
        folder.mkdir(parents=True, exist_ok=True)
        package.replace(folder / package.name)


@contextmanager
def locked(lock_file: Path, what: str) -> Iterator[int]:
    """Hold an exclusive lock, which the kernel releases however the process ends.

    Yields the descriptor, for a child that must keep the lock if it outlives us.
    """
    lock_file.parent.mkdir(parents=True, exist_ok=True)
    with lock_file.open("a") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            say(f"Waiting for another rocm-stack command that is using {what}.")
            fcntl.flock(file, fcntl.LOCK_EX)
        yield file.fileno()
