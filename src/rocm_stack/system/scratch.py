"""Folders that the tool empties. The cache may be a folder that holds the user's files too."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

_MARK = ".rocm-stack-scratch"


@contextmanager
def scratch(wanted: Path) -> Iterator[Path]:
    """An empty folder at this path or, if that is someone else's, beside it.

    The caller holds a lock. The path is the same each time, so a killed run's files go next time.
    """
    paths = (wanted.with_name(f"{wanted.name}-{n}") if n else wanted for n in count())
    folder = next(filter(_is_free, paths))
    was_the_users = folder.exists() and not (folder / _MARK).exists()
    folder.mkdir(parents=True, exist_ok=True)
    (folder / _MARK).touch()
    _empty(folder)
    try:
        yield folder
    finally:
        _empty(folder)
        if [path.name for path in folder.iterdir()] == [_MARK]:
            (folder / _MARK).unlink()
            if not was_the_users:
                with suppress(OSError):  # It may be a link, or have a disk mounted on it.
                    folder.rmdir()


def _is_free(folder: Path) -> bool:
    if folder.is_dir():
        return (folder / _MARK).exists() or not any(folder.iterdir())
    return not folder.exists() and not folder.is_symlink()


def _empty(folder: Path) -> None:
    """It stays marked as ours."""
    for path in folder.iterdir():
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path, ignore_errors=True)
        elif path.name != _MARK:
            path.unlink()
