"""Reads another channel, in a folder or at a URL, and takes finished builds from it."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from rocm_stack.build.indexing import SUBDIRS
from rocm_stack.build.plan import Build
from rocm_stack.build.shelf import Shelf
from rocm_stack.channel.repodata import FileName, Record
from rocm_stack.sources.download import MismatchError, Remote, download
from rocm_stack.sources.transport import Client, NotFoundError, TransferError
from rocm_stack.system import archive
from rocm_stack.system.cache import Cache
from rocm_stack.system.console import say
from rocm_stack.system.credentials import without_credentials
from rocm_stack.system.errors import StackError, UsageError


@dataclass(frozen=True)
class RemoteChannel:
    url: str = field(repr=False)
    files: Mapping[Path, Remote]
    """By path in the channel."""
    records: Mapping[Path, Record]
    removed: frozenset[Path]
    """What the index says was withdrawn."""
    is_optional: bool = False
    """Then its failure is a message, and what it lacks is built."""

    @classmethod
    def read_if_there(cls, place: str) -> "RemoteChannel | None":
        try:
            return replace(cls.read(place), is_optional=True)
        except StackError as error:
            _go_on_without(error)
            return None

    @classmethod
    def read(cls, place: str) -> "RemoteChannel":
        url = place.rstrip("/") if "://" in place else Path(place).expanduser().absolute().as_uri()
        indexes = {}
        with _reading(url):
            for subdir in SUBDIRS:
                # A service lists only the platforms that have packages.
                with suppress(NotFoundError):
                    indexes[subdir] = Client().read(f"{url}/{subdir}/repodata.json").content
        try:
            parsed = {subdir: json.loads(index) for subdir, index in indexes.items()}
            records = {
                Path(subdir, name): record
                for subdir, index in parsed.items()
                for name, record in index.get("packages.conda", {}).items()
                if "/" not in name
            }
            files = {
                e: Remote(e.name, f"{url}/{e}", r["size"], r["sha256"]) for e, r in records.items()
            }
            removed = frozenset(
                Path(s, name) for s in parsed for name in parsed[s].get("removed", [])
            )
        except (AttributeError, KeyError, RecursionError, TypeError, ValueError):
            indexes = {}
        if not indexes:
            raise UsageError(
                f"{without_credentials(place)} is not a conda channel: "
                "it has no usable repodata.json.",
                "pass the folder or URL that holds noarch/. A login goes in ~/.netrc.",
            )
        return cls(url, files, records, removed)

    @property
    def ever_had(self) -> set[Path]:
        return {*self.files, *self.removed}

    @property
    def builds(self) -> dict[str, Path]:
        """Where each of our builds is, by key."""
        return {ours.key: entry for entry in self.files if (ours := FileName.parse(entry.name))}

    def offers(self, builds: Sequence[Build], shelf: Shelf) -> dict[Build, Path]:
        entries = self.builds
        return {b: entries[b.key] for b in builds if b.key in entries and shelf.takes(b)}

    def hand_over(self, builds: Sequence[Build], shelf: Shelf) -> None:
        """Bring into the cache the builds that it lacks and this channel has."""
        try:
            for build, entry in self.offers(shelf.missing(builds), shelf).items():
                self._download(entry, build.key, shelf.cache)
        except StackError as error:
            if not self.is_optional:
                raise
            _go_on_without(error)

    def _download(self, entry: Path, key: str, cache: Cache) -> None:
        cache.builds.mkdir(parents=True, exist_ok=True)
        with _reading(self.url), TemporaryDirectory(dir=cache.builds) as folder:
            file = Path(folder, entry)
            file.parent.mkdir()
            try:
                download(Client(), self.files[entry], file)
                fault = archive.fault(file)
            except NotFoundError:
                fault = "is missing"
            except MismatchError as error:
                fault = f"differs from its index: {error}"
            if fault:
                say(f"{entry.name} of {without_credentials(self.url)} {fault}, so it is not used.")
            else:
                cache.keep_package(key, file)


def _go_on_without(error: StackError) -> None:
    say(str(error).replace("\nFix: ", " What is missing will be built here.\nTo use it: ", 1))


@contextmanager
def _reading(url: str) -> Iterator[None]:
    try:
        yield
    except TransferError as error:
        raise StackError(
            f"Cannot read from the channel {without_credentials(url)}: {error}.",
            "check the channel and the network, and run this again.",
        ) from None
