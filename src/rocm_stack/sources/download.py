"""Downloads one file: resumed, bounded in size, and verified before it gets its name."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from rich import progress
from rich.filesize import decimal

from rocm_stack.sources.lock_file import Source
from rocm_stack.sources.store import is_cached, partial_file, size_of
from rocm_stack.sources.transport import Client, TooLargeError
from rocm_stack.system.cache import Cache, locked
from rocm_stack.system.console import console, say
from rocm_stack.system.files import sha256_of

# Stands in for the size of a file that is not locked yet.
_LARGEST_UNKNOWN = 2_000_000_000


class MismatchError(Exception):
    """The server sent another file than the one expected. The text says how it differs."""


@dataclass(frozen=True)
class Remote:
    name: str
    url: str
    size: int | None
    sha256: str | None


def download_source(
    client: Client, url: str, source: Source, cache: Cache, announce: bool = True
) -> bool:
    """False if another command has got the file meanwhile."""
    name = f"{source.package} {source.version}"
    path = cache.downloads / source.cached_name
    part = partial_file(cache, source)
    with locked(part.with_suffix(".lock"), f"the download of {name}"):
        if is_cached(cache, source, verify=True):
            return False
        if path.exists():
            say(f"The cached copy of {name} is damaged.")
            path.unlink()
        download(client, Remote(name, url, source.size, source.sha256), part, announce)
        part.replace(path)
    return True


def download(client: Client, remote: Remote, part: Path, announce: bool = True) -> None:
    """Complete the file `part`. Its bytes survive an interruption, but not a mismatch."""
    resumed = size_of(part) > 0
    if announce:
        say_downloading(remote.name, remote.size, size_of(part))
    try:
        with _progress(remote, size_of(part)) as show:
            _append(client, remote, part, show)
        _verify(remote, part)
    except MismatchError:
        part.unlink(missing_ok=True)
        if not resumed:
            raise
        # The fault may lie in the bytes that an earlier run left.
        download(client, remote, part, announce)


def say_downloading(name: str, size: int | None, done: int) -> None:
    resuming = f", resuming at {decimal(done)}" if done else ""
    say(f"Downloading {name}{f' ({decimal(size)})' if size else ''}{resuming}")


def _append(client: Client, remote: Remote, part: Path, show: Callable[[int], None]) -> None:
    limit = remote.size or _LARGEST_UNKNOWN
    if size_of(part) >= limit:
        return
    with part.open("ab") as file:
        try:
            client.copy(remote.url, file, limit, show)
        except TooLargeError as error:
            raise MismatchError(error) from None
        file.flush()
        os.fsync(file.fileno())


def _verify(remote: Remote, part: Path) -> None:
    if remote.size is not None and size_of(part) != remote.size:
        raise MismatchError(f"it has {size_of(part)} bytes, not {remote.size}")
    if remote.sha256 is not None and (found := sha256_of(part)) != remote.sha256:
        raise MismatchError(f"its sha256 checksum is {found[:12]}..., not {remote.sha256[:12]}...")


@contextmanager
def _progress(remote: Remote, done: int) -> Iterator[Callable[[int], None]]:
    if not console.is_terminal:
        yield lambda _: None
        return
    with progress.Progress(
        progress.BarColumn(),
        progress.DownloadColumn(),
        progress.TransferSpeedColumn(),
        progress.TimeRemainingColumn(),
        console=console,
        transient=True,
    ) as bar:
        task = bar.add_task(remote.name, total=remote.size, completed=done)
        yield lambda completed: bar.update(task, completed=completed)
