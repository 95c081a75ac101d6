"""Reads another channel, in a folder or at a URL, and takes finished builds from it."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from rocm_stack.build.indexing import SUBDIRS
from rocm_stack.build.plan import Build
from rocm_stack.build.shelf import Shelf
from rocm_stack.channel.repodata import FileName, Record
from rocm_stack.sources.download import MismatchError, Remote, download
from rocm_stack.sources.transport import Client, NotFoundError, TransferError
from rocm_stack.system import archive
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
    def builds(self) -> dict[str, Path]:
        """Where each of our builds is, by key."""
        return {ours.key: entry for entry in self.files if (ours := FileName.parse(entry.name))}

    def hand_over(self, builds: Sequence[Build], shelf: Shelf) -> None:
        """Bring into the cache the builds that it lacks and this channel has."""
        cache, offered = shelf.cache, self.builds
        cache.builds.mkdir(parents=True, exist_ok=True)
        for build in shelf.missing(builds):
            if (entry := offered.get(build.key)) and not cache.package_of(build.key):
                with _reading(self.url), TemporaryDirectory(dir=cache.builds) as folder:
                    file = Path(folder, entry)
                    file.parent.mkdir()
                    download(Client(), self.files[entry], file)
                    if fault := archive.fault(file):
                        say(f"{entry.name} of {self.url} {fault}, so it is not used.")
                    else:
                        cache.keep_package(build.key, file)


@contextmanager
def _reading(url: str) -> Iterator[None]:
    try:
        yield
    except (TransferError, MismatchError) as error:
        raise StackError(
            f"Cannot read from the channel {without_credentials(url)}: {error}.",
            "check the channel and the network, and run this again.",
        ) from None
