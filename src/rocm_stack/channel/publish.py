"""The publish command: adds a channel's packages to a published one, and never changes those."""

import os
import shlex
import subprocess
from collections.abc import Collection, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from graphlib import TopologicalSorter
from pathlib import Path

from rocm_stack.build.indexing import SUBDIRS, entry_of
from rocm_stack.channel import repodata
from rocm_stack.channel.installable import uninstallable
from rocm_stack.channel.ledger import Ledger
from rocm_stack.channel.remote import RemoteChannel
from rocm_stack.channel.repodata import FileName, Record
from rocm_stack.config.variants import CONFIG_FILE
from rocm_stack.sources.transport import local_path
from rocm_stack.system import archive
from rocm_stack.system.cache import locked
from rocm_stack.system.console import say
from rocm_stack.system.credentials import UNWRAPPED, without_credentials
from rocm_stack.system.errors import StackError, UsageError
from rocm_stack.system.files import sha256_of

# Those of rattler-build's uploaders whose service writes the index once it has the package.
_UPLOADERS = ("anaconda", "artifactory", "cloudsmith", "prefix", "quetz")


@dataclass(frozen=True)
class Options:
    upload: str | None
    skip_existing: bool
    dry_run: bool
    prune_to: str | None = None


@dataclass(frozen=True)
class Destination:
    records: Mapping[Path, Record]
    checksums: Mapping[Path, str | None]
    """Of the files that are there."""
    withdrawn: Set[Path]

    @property
    def unindexed(self) -> list[Path]:
        """An interrupted run leaves files that lack only their records."""
        return sorted(self.checksums.keys() - self.records.keys())


def publish(folder: Path, destination: str, options: Options) -> list[Path]:
    """Returns the packages that were new there."""
    uploader = _uploader(options.upload, destination)
    if not repodata.records(folder):
        raise UsageError(f"{folder} has no packages.", "run build, or pass another --channel.")
    with locked(folder / ".lock", str(folder)):
        records = repodata.records(folder)
        ours = {entry: _checked(folder / entry, record) for entry, record in records.items()}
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
                f"{without_credentials(destination)} is not a folder.",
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


def _checked(file: Path, record: Record) -> Record:
    if not file.is_file() or sha256_of(file) != record["sha256"]:
        raise StackError(f"{file} differs from its channel's index.", "delete it, and run build.")
    return record


def _to_folder(
    folder: Path, ours: Mapping[Path, Record], place: Path, options: Options
) -> list[Path]:
    if options.dry_run:
        there = _read_folder(place, ours)
        return [*there.unindexed, *_choose(folder, ours, there, options)]
    with locked(place / ".lock", str(place)):
        there, ledger = _read_folder(place, ours), Ledger.read(place)
        new, unindexed = _choose(folder, ours, there, options), there.unindexed
        known = frozenset({*ledger.published, *there.records, *there.withdrawn})
        deleted = there.withdrawn & repodata.listed(place).keys()
        replace(ledger, published=known, arriving=frozenset({*unindexed, *new})).write(place)
        if new or unindexed or deleted:
            files = [*(place / entry for entry in unindexed), *(folder / entry for entry in new)]
            repodata.replace(place, files, deleted)
            Ledger(ledger.built, known | {*unindexed, *new}).write(place)
        return [*unindexed, *new]


def _read_folder(place: Path, ours: Collection[Path]) -> Destination:
    """A package is withdrawn once either its record or its file has been taken away."""
    ledger, listed = Ledger.read(place), repodata.listed(place)
    present = {entry_of(file) for file in repodata.packages(place)}
    withdrawn = listed.keys() - present
    for subdir in SUBDIRS:
        if index := repodata.read_index(place, subdir):
            unlisted = (present | ledger.published) - listed.keys() - ledger.arriving
            withdrawn |= {entry for entry in unlisted if entry.parent.name == subdir}
            withdrawn |= {Path(subdir, name) for name in index.get("removed") or []}
        elif (file := place / subdir / "repodata.json").exists():
            raise StackError(
                f"{file} is damaged, so it is not known what was withdrawn. Nothing was published.",
                "correct it, or delete it to have every file beside it listed.",
            )
    return Destination(
        {entry: record for entry, record in listed.items() if entry not in withdrawn},
        {e: sha256_of(place / e) if e in ours else None for e in present - withdrawn},
        withdrawn,
    )


def _to_service(
    folder: Path, ours: Mapping[Path, Record], url: str, uploader: Sequence[str], options: Options
) -> list[Path]:
    remote = RemoteChannel.read(url)
    checksums = {entry: file.sha256 for entry, file in remote.files.items()}
    new = _choose(folder, ours, Destination(remote.records, checksums, remote.removed), options)
    for entry in () if options.dry_run else new:
        say(f"Uploading {entry.name}")
        # Captured, since it prints the URL that it was given.
        command = ["rattler-build", "upload", *uploader, str(folder / entry)]
        result = subprocess.run(
            command, env=os.environ | UNWRAPPED, capture_output=True, errors="replace"
        )
        if output := (result.stdout + result.stderr).strip():
            say(output)
        if result.returncode:
            raise StackError(
                f"{entry.name} could not be uploaded.",
                "correct what rattler-build reports above. The same command goes on from here.",
            )
    return new


def _choose(
    folder: Path, ours: Mapping[Path, Record], there: Destination, options: Options
) -> list[Path]:
    withdrawn = sorted(ours.keys() & there.withdrawn)
    for entry in withdrawn:
        say(f"{entry.name} was withdrawn there, and stays out.")
    new = new_packages(
        {entry: record["sha256"] for entry, record in ours.items() if entry not in withdrawn},
        {**there.checksums, **dict.fromkeys(there.withdrawn)},
        options.skip_existing,
    )
    for entry in new:
        if fault := archive.fault(folder / entry):
            raise StackError(
                f"{folder / entry} {fault}. Nothing was published.", "delete it, and run build."
            )
    if withdrawn:
        after = {**there.records, **{entry: ours[entry] for entry in new}}
        if lacking := uninstallable(new, after, {record["name"] for record in ours.values()}):
            raise StackError(
                f"{_some(sorted(lacking))} needs a package that was withdrawn. "
                "Nothing was published.",
                f"raise build_number in {CONFIG_FILE}, and run build.",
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
