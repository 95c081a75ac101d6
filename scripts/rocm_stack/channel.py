"""A conda channel in a folder. Its index never names a file that is not whole and there."""

import asyncio
import filecmp
import json
import os
import re
import shutil
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rocm_stack.cache import locked
from rocm_stack.console import say
from rocm_stack.errors import StackError, disk_full, says_disk_full
from rocm_stack.plan import HASH_LENGTH

SUBDIRS = ("linux-64", "noarch")
_INDEX = "repodata.json"
_OUR_FILE = re.compile(rf"([^/]+)-([^-/]+)-(rocm\d+_|)h([0-9a-f]{{{HASH_LENGTH}}})_(\d+)\.conda")


@dataclass(frozen=True)
class FileName:
    """What the name of a package that we built says."""

    name: str
    version: str
    rocm: str
    inputs_hash: str
    build_number: int

    @classmethod
    def parse(cls, text: str) -> "FileName | None":
        match = _OUR_FILE.fullmatch(text)
        return cls(match[1], match[2], match[3], match[4], int(match[5])) if match else None

    @property
    def key(self) -> str:
        return f"{self.name}-{self.inputs_hash}"


def conda_forge() -> str:
    return os.environ.get("ROCM_STACK_CONDA_FORGE") or "conda-forge"


def entry_of(file: Path) -> Path:
    return Path(file.parent.name, file.name)


def _slot(entry: Path) -> tuple[str, ...] | None:
    """What a newer build replaces: one of the same package and ROCm version."""
    ours = FileName.parse(entry.name)
    return (ours.name, ours.rocm) if ours else None


def records(channel: Path) -> dict[Path, dict[str, Any]]:
    """The index's records, by path in the channel. A broken index counts as empty."""
    found: dict[Path, dict[str, Any]] = {}
    for subdir in SUBDIRS:
        try:
            index = json.loads((channel / subdir / _INDEX).read_bytes())
            found |= {Path(subdir, name): r for name, r in index["packages.conda"].items()}
        except (FileNotFoundError, NotADirectoryError, ValueError, KeyError):
            return {}
    return found


def link_into(channel: Path, files: Iterable[Path]) -> None:
    """Make a new channel of files on the same disk, for one build."""
    for subdir in SUBDIRS:
        (channel / subdir).mkdir(parents=True)
    for file in files:
        (channel / entry_of(file)).hardlink_to(file)
    _index(channel)


def _index(channel: Path) -> None:
    from rattler.exceptions import CacheDirError
    from rattler.index import index_fs

    try:
        asyncio.run(index_fs(channel, write_zst=False, write_shards=False))
    except CacheDirError as error:  # Its name for any failure here.
        if says_disk_full(str(error)):
            raise disk_full(channel) from None
        raise StackError(
            f"The channel could not be indexed: {str(error).splitlines()[0]}",
            "remove any file in it that is not a whole package, and run this again.",
        ) from None
    for subdir in SUBDIRS:
        index = json.loads((channel / subdir / _INDEX).read_bytes())
        # Optional, and pixi 0.69 rejects an index that has it in this form.
        index["info"].pop("repodata_revisions", None)
        (channel / subdir / _INDEX).write_text(json.dumps(index))


def update(channel: Path, files: Sequence[Path]) -> None:
    """Add packages, and remove the builds of ours that they replace."""
    with locked(channel / ".lock", str(channel)):
        indexed = records(channel)
        intact = {
            entry
            for entry, record in indexed.items()
            if (channel / entry).is_file() and (channel / entry).stat().st_size == record["size"]
        }
        # Each builder gives the same build the same name. A copy keeps its time, so this is quick.
        new = [
            file
            for file in files
            if entry_of(file) not in intact or not filecmp.cmp(file, channel / entry_of(file))
        ]
        wanted = {entry_of(file) for file in files}
        slots = {_slot(entry) for entry in wanted}
        present = {entry_of(file) for file in packages(channel)}
        obsolete = {entry for entry in present - wanted if _slot(entry) in slots}
        if intact == indexed.keys() and not new and not obsolete:
            return
        stranded = set(_stranded(indexed, obsolete)) - wanted
        for entry in sorted(stranded):
            say(f"Removed {entry.name}, which needs a build that was replaced. Build it again.")
        replace(channel, new, obsolete | stranded)


def packages(channel: Path) -> Iterator[Path]:
    for subdir in SUBDIRS:
        yield from (channel / subdir).glob("*.conda")
        yield from (channel / subdir).glob("*.tar.bz2")


def _stranded(indexed: dict[Path, dict[str, Any]], obsolete: Collection[Path]) -> Iterator[Path]:
    """Our other packages that pin an obsolete build, and so cannot be installed any more."""
    gone = {
        (indexed[entry]["name"], indexed[entry]["build"]) for entry in obsolete if entry in indexed
    }
    for entry, record in indexed.items():
        pins = {(spec.split()[0], spec.split()[-1]) for spec in record["depends"]}
        if entry not in obsolete and _slot(entry) and pins & gone:
            yield entry


def replace(channel: Path, new: Sequence[Path], removed: Collection[Path]) -> None:
    """The caller holds the channel's lock."""
    # Index the future channel aside, then move in packages, then the index, then remove.
    staging = channel / ".staging"
    shutil.rmtree(staging, ignore_errors=True)
    try:
        for subdir in SUBDIRS:
            (staging / subdir).mkdir(parents=True)
            (channel / subdir).mkdir(exist_ok=True)
        for file in new:
            shutil.copyfile(file, staging / entry_of(file))
            os.utime(staging / entry_of(file), ns=(file.stat().st_mtime_ns,) * 2)
        for file in packages(channel):
            if entry_of(file) not in removed and not (staging / entry_of(file)).exists():
                (staging / entry_of(file)).hardlink_to(file)
        _index(staging)
        for entry in [*map(entry_of, new), *(Path(subdir, _INDEX) for subdir in SUBDIRS)]:
            (staging / entry).replace(channel / entry)
    finally:
        shutil.rmtree(staging, ignore_errors=True)
    for subdir in SUBDIRS:
        # Clients prefer these forms of the index, which another indexer may have left.
        for stale in ("repodata.json.zst", "repodata.json.bz2", "repodata_shards.msgpack.zst"):
            (channel / subdir / stale).unlink(missing_ok=True)
    for entry in removed:
        (channel / entry).unlink(missing_ok=True)
