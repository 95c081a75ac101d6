"""A conda channel in a folder. Its index never names a file that is not whole and there."""

import json
import os
import re
import shutil
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from rocm_stack.build.indexing import INDEX, SUBDIRS, entry_of, index_folder
from rocm_stack.build.plan import HASH_LENGTH
from rocm_stack.system.console import say

# Clients prefer these forms of the index, which another indexer may have left.
_OTHER_INDEXES = (
    *("repodata.json.zst", "repodata.json.bz2"),
    *("repodata_shards.msgpack.zst", "current_repodata.json"),
)
_SECTIONS = ("packages", "packages.conda")
_NO_INDEX = (
    *(FileNotFoundError, NotADirectoryError),
    *(AttributeError, RecursionError, TypeError, ValueError),
)
_STAGING = ".rocm-stack-staging-"
_OUR_FILE = re.compile(
    rf"([^/]+)-([^-/]+)-(rocm\d+_|)(py\d+|)h([0-9a-f]{{{HASH_LENGTH}}})_(\d+)\.conda"
)

Record = dict[str, Any]


@dataclass(frozen=True)
class FileName:
    """What the name of a package that we built says."""

    name: str
    version: str
    rocm: str
    python: str
    inputs_hash: str
    build_number: int

    @classmethod
    def parse(cls, text: str) -> "FileName | None":
        match = _OUR_FILE.fullmatch(text)
        return (
            cls(match[1], match[2], match[3], match[4], match[5], int(match[6])) if match else None
        )

    @property
    def key(self) -> str:
        return f"{self.name}-{self.inputs_hash}"

    @property
    def slot(self) -> tuple[str, str]:
        """What a newer build replaces: one of the same package, ROCm version and Python."""
        return self.name, self.version if self.name == "rocm-version" else self.rocm + self.python


def read_index(channel: Path, subdir: str) -> dict[str, Any] | None:
    """None if it is missing or broken."""
    try:
        index = {key: {} for key in _SECTIONS} | json.loads((channel / subdir / INDEX).read_bytes())
        fields = {"name", "version", "build", "size"}
        if all(record.keys() >= fields for key in _SECTIONS for record in index[key].values()):
            return dict(index)
    except _NO_INDEX:
        pass
    return None


def listed(channel: Path) -> dict[Path, Record]:
    """Every record that can be read, by path in the channel."""
    return {
        Path(subdir, name): record
        for subdir in SUBDIRS
        if (index := read_index(channel, subdir))
        for key in _SECTIONS
        for name, record in index[key].items()
    }


def records(channel: Path) -> dict[Path, Record]:
    """The index's .conda files. An index that is broken in any part counts as empty."""
    if not all(read_index(channel, subdir) for subdir in SUBDIRS):
        return {}
    return {entry: record for entry, record in listed(channel).items() if entry.suffix == ".conda"}


def builds(channel: Path) -> dict[str, Record]:
    """The records of our builds, by key."""
    return {ours.key: r for e, r in records(channel).items() if (ours := FileName.parse(e.name))}


def packages(channel: Path) -> Iterator[Path]:
    for subdir in SUBDIRS:
        yield from (channel / subdir).glob("*.conda")
        yield from (channel / subdir).glob("*.tar.bz2")


@dataclass(frozen=True)
class Staged:
    """Packages that are indexed aside, and ready to enter a channel whose lock the caller holds."""

    channel: Path
    folder: Path
    records: Mapping[Path, Record]

    @classmethod
    @contextmanager
    def of(cls, channel: Path, files: Iterable[Path]) -> Iterator["Staged"]:
        """A file may be in the channel already, and lack only its record."""
        for left_over in channel.glob(f"{_STAGING}*"):
            shutil.rmtree(left_over, ignore_errors=True)
        with TemporaryDirectory(prefix=_STAGING, dir=channel) as name:
            folder = Path(name)
            for subdir in SUBDIRS:
                (folder / subdir).mkdir()
            for file in files:
                if file == channel / entry_of(file):
                    (folder / entry_of(file)).hardlink_to(file)
                else:
                    shutil.copyfile(file, folder / entry_of(file))
                    os.utime(folder / entry_of(file), ns=(file.stat().st_mtime_ns,) * 2)
            index_folder(folder)
            yield cls(channel, folder, listed(folder))

    def commit(self, unlisted: Collection[Path] = ()) -> None:
        """Move in the packages, then the index. The rest of the index stays as it was edited."""
        for subdir in SUBDIRS:
            new = json.loads((self.folder / subdir / INDEX).read_bytes())
            index = read_index(self.channel, subdir) or new
            for key in _SECTIONS:
                both = sorted((index.get(key, {}) | new.get(key, {})).items())
                index[key] = {name: r for name, r in both if Path(subdir, name) not in unlisted}
            (self.folder / subdir / INDEX).write_text(json.dumps(index))
            (self.channel / subdir).mkdir(exist_ok=True)
        for entry in [*self.records, *(Path(subdir, INDEX) for subdir in SUBDIRS)]:
            (self.folder / entry).replace(self.channel / entry)
        others = (self.channel / subdir / name for subdir in SUBDIRS for name in _OTHER_INDEXES)
        for stale in filter(Path.exists, others):
            aside = stale
            while aside.exists():
                aside = Path(f"{aside}.outdated")
            stale.rename(aside)
            say(f"Added .outdated to the name of {stale}: it would hide the new index.")


def replace(channel: Path, new: Sequence[Path], unlisted: Collection[Path]) -> None:
    """The caller holds the channel's lock."""
    with Staged.of(channel, new) as staged:
        staged.commit(unlisted)
