"""The cache of downloads: whether a file is intact, and why it cannot be written."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rich.filesize import decimal

from rocm_stack.sources.lock_file import Source
from rocm_stack.system.cache import Cache
from rocm_stack.system.errors import StackError
from rocm_stack.system.files import sha256_of

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def partial_folder(cache: Cache) -> Path:
    """Inside the downloads, so that a finished file moves there with one rename."""
    return cache.downloads / "partial"


def partial_file(cache: Cache, source: Source) -> Path:
    return partial_folder(cache) / source.sha256


def size_of(path: Path) -> int:
    try:
        return path.stat().st_size
    except (FileNotFoundError, NotADirectoryError):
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
