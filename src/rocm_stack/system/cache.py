"""The layout of $ROCM_STACK_CACHE, and the locks that let commands share it."""

import fcntl
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from rocm_stack.system import archive
from rocm_stack.system.console import say
from rocm_stack.system.files import sha256_of

# Beside a package: its checksum when it passed the audit.
_SEAL = "sha256"


@dataclass(frozen=True)
class Cache:
    root: Path

    @classmethod
    def from_environment(cls) -> "Cache":
        if root := os.environ.get("ROCM_STACK_CACHE"):
            return cls(Path(root).absolute())
        user_cache = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
        return cls(Path(user_cache, "rocm-stack").absolute())

    @property
    def downloads(self) -> Path:
        return self.root / "downloads"

    @property
    def builds(self) -> Path:
        """Finished, audited packages: one folder per recipe and hash of inputs."""
        return self.root / "builds"

    @property
    def work(self) -> Path:
        """Where builds run, unless the user has a folder of that name."""
        # The launcher's plain name for an awkward path. Builders would follow it to the real one.
        if self.root.suffix == ".link" and self.root.is_symlink():
            return self.root.with_suffix(".work")
        return self.root / "work"

    @property
    def logs(self) -> Path:
        return self.root / "logs"

    @property
    def rattler(self) -> Path:
        """rattler-build's copies of conda-forge's index and packages."""
        return self.root / "rattler"

    def package_of(self, key: str) -> Path | None:
        """One that is not fit to leave the cache counts as missing, and so is built again."""
        for file in (self.builds / key).glob("*/*.conda"):
            if _is_fit(file, file.stat().st_ino, file.stat().st_mtime_ns):
                return file
        return None

    def keep_package(self, key: str, package: Path) -> None:
        """Move a package in from the build folder. It is there whole or not at all."""
        folder = self.builds / key / package.parent.name
        folder.mkdir(parents=True, exist_ok=True)
        (self.builds / key / _SEAL).write_text(sha256_of(package))
        # The build folder may be on another disk, and then moving is copying.
        Path(shutil.move(package, folder / "partial")).replace(folder / package.name)


@cache
def _is_fit(file: Path, inode: int, changed: int) -> bool:
    """Judged once for each time that the file has changed."""
    seal = file.parents[1] / _SEAL
    if seal.exists():
        fault = None if seal.read_bytes() == sha256_of(file).encode() else "is damaged"
    else:
        fault = archive.fault(file)
    if fault:
        say(f"The cached {file.name} {fault}, so it is not used.")
    return not fault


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
