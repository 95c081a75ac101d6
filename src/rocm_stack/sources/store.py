"""Files on disk: whether a download is intact, and writes that are whole or absent."""

import errno
import hashlib
import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from rich.filesize import decimal

from rocm_stack.sources.lock_file import Source
from rocm_stack.system.cache import Cache
from rocm_stack.system.errors import StackError

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def partial_folder(cache: Cache) -> Path:
    """Inside the downloads, so that a finished file moves there with one rename."""
    return cache.downloads / "partial"


def sha256_of(path: Path) -> str:
    digest = hashlib.sha256()
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            digest.update(block)
    return digest.hexdigest()


def size_of(path: Path) -> int:
    try:
        return path.stat().st_size
    except FileNotFoundError:
        return 0


def is_cached(cache: Cache, source: Source, verify: bool) -> bool:
    path = cache.downloads / source.cached_name
    try:
        return size_of(path) == source.size and (not verify or sha256_of(path) == source.sha256)
    except OSError:
        return False


@contextmanager
def writing_to_cache(cache: Cache, needed: int | None = None) -> Iterator[None]:
    """Explain a write that fails. `needed` is the size of all that is to be written."""
    elsewhere = "or set ROCM_STACK_CACHE to another folder"
    try:
        partial_folder(cache).mkdir(parents=True, exist_ok=True)
        yield
    except OSError as error:
        cause = f"Cannot write to {cache.downloads}: {error.strerror}."
        if error.errno not in _NO_ROOM:
            raise StackError(cause, f"make it a folder that you can write, {elsewhere}.") from None
        if needed:
            cause += f" The downloads need {decimal(needed)} there."
        raise StackError(cause, f"free some space, {elsewhere}, and run again.") from None


def replace_files(contents: Mapping[Path, bytes]) -> None:
    """Write every file before replacing any, so that a full disk changes nothing."""
    staged: dict[Path, Path] = {}
    try:
        for path, content in contents.items():
            path = path.resolve()
            staged[path] = path.with_name(f".{path.name}.{os.getpid()}")
            staged[path].write_bytes(content)
            if path.exists():
                shutil.copymode(path, staged[path])
        for path, new in staged.items():
            new.replace(path)
    except OSError as error:
        for new in filter(Path.exists, staged.values()):
            new.unlink()
        raise StackError(
            f"Cannot write {path}: {error.strerror}.",
            "make its folder writable, or free some space there, and run again.",
        ) from None
