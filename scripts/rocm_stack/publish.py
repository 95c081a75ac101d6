"""The publish command: adds a channel's packages to a published one, and never changes those."""

import shlex
import subprocess
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from graphlib import TopologicalSorter
from pathlib import Path

from rocm_stack import channel
from rocm_stack.cache import locked
from rocm_stack.channel import FileName
from rocm_stack.console import say
from rocm_stack.errors import StackError, UsageError
from rocm_stack.remote_channel import RemoteChannel
from rocm_stack.sources.store import sha256_of
from rocm_stack.sources.transport import local_path, printable
from rocm_stack.variants import CONFIG_FILE

# Those of rattler-build's uploaders whose service writes the index once it has the package.
_UPLOADERS = ("anaconda", "artifactory", "cloudsmith", "prefix", "quetz")


@dataclass(frozen=True)
class Options:
    upload: str | None
    skip_existing: bool
    dry_run: bool


def publish(folder: Path, destination: str, options: Options) -> list[Path]:
    """Returns the packages that were new there."""
    uploader = _uploader(options.upload, destination)
    if not channel.records(folder):
        raise UsageError(f"{folder} has no packages.", "run build, or pass another --channel.")
    with locked(folder / ".lock", str(folder)):
        records = channel.records(folder)
        ours = {entry: _checksum(folder / entry, r["sha256"]) for entry, r in records.items()}
        needs = {r["name"]: [spec.split()[0] for spec in r["depends"]] for r in records.values()}
        # Then a service's index never lists a package that cannot be installed yet.
        rank = {name: n for n, name in enumerate(TopologicalSorter(needs).static_order())}
        ours = dict(sorted(ours.items(), key=lambda item: rank[records[item[0]]["name"]]))
        if uploader:
            return _to_service(folder, ours, destination, uploader, options)
        place = local_path(destination) if "://" in destination else Path(destination).expanduser()
        if place.resolve() == folder.resolve():
            raise UsageError(f"{place} is the channel itself.", "name another destination.")
        return _to_folder(folder, ours, place.absolute(), options)


def _uploader(upload: str | None, destination: str) -> list[str]:
    if upload is None:
        if "://" in destination and not destination.startswith("file:"):
            raise UsageError(
                f"{printable(destination)} is not a folder.",
                "say how to upload there, as in --upload 'prefix --channel NAME'.",
            )
        return []
    try:
        words = shlex.split(upload)
    except ValueError as error:
        raise UsageError(f"--upload cannot be read: {error}.", "correct its quotes.") from None
    if not words or words[0] not in _UPLOADERS:
        raise UsageError("--upload names no uploader.", f"start it with: {', '.join(_UPLOADERS)}.")
    if {"--force", "-f"} & {*words}:
        raise UsageError("--force would replace published files.", "leave it out.")
    return words


def _checksum(file: Path, indexed: str) -> str:
    if not file.is_file() or sha256_of(file) != indexed:
        raise StackError(f"{file} differs from its channel's index.", "delete it, and run build.")
    return indexed


def _to_folder(folder: Path, ours: Mapping[Path, str], place: Path, options: Options) -> list[Path]:
    def missing() -> list[Path]:
        # Files count as published even where an interrupted run has not indexed them.
        there = {channel.entry_of(file): file for file in channel.packages(place)}
        published = {e: sha256_of(file) if e in ours else None for e, file in there.items()}
        return new_packages(ours, published, options.skip_existing)

    if options.dry_run:
        return missing()
    with locked(place / ".lock", str(place)):
        new = missing()
        if new or not ours.keys() <= channel.records(place).keys():
            channel.replace(place, [folder / entry for entry in new], ())
        return new


def _to_service(
    folder: Path, ours: Mapping[Path, str], url: str, uploader: Sequence[str], options: Options
) -> list[Path]:
    published = {entry: file.sha256 for entry, file in RemoteChannel.read(url).files.items()}
    new = new_packages(ours, published, options.skip_existing)
    for entry in () if options.dry_run else new:
        say(f"Uploading {entry.name}")
        if subprocess.call(["rattler-build", "upload", *uploader, folder / entry], stdout=2):
            raise StackError(
                f"{entry.name} could not be uploaded.",
                "correct what rattler-build reports above. The same command goes on from here.",
            )
    return new


def new_packages(
    ours: Mapping[Path, str], published: Mapping[Path, str | None], skip_existing: bool
) -> list[Path]:
    """Both are checksums by path. Refuses the whole channel if one package may not go there."""
    changed = [entry for entry in ours if published.get(entry, ours[entry]) != ours[entry]]
    if changed and not skip_existing:
        raise StackError(
            f"{_some(changed)} is already published with other bytes. Nothing was published.",
            "pass --skip-existing to keep the published files. Builds of one name have the same "
            "inputs, and differ only in when and by which builder they were made.",
        )
    new = [entry for entry in ours if entry not in published]
    highest: dict[tuple[str, ...], int] = {}
    for old in filter(None, (FileName.parse(entry.name) for entry in published)):
        release = old.name, old.version, old.rocm
        highest[release] = max(old.build_number, highest.get(release, 0))
    needed = {
        entry: taken + 1
        for entry in new
        if (file := FileName.parse(entry.name))
        and (taken := highest.get((file.name, file.version, file.rocm), -1)) >= file.build_number
    }
    if needed:
        raise StackError(
            f"{_some(needed)} differs from a published build, and has no higher build number, "
            "so clients would not update to it. Nothing was published.",
            f"set build_number in {CONFIG_FILE} to {max(needed.values())}, and run build.",
        )
    return new


def _some(entries: Collection[Path]) -> str:
    return next(iter(entries)).name + (
        f" (and {len(entries) - 1} more)" if len(entries) > 1 else ""
    )
