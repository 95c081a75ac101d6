"""The publish command: adds a channel's packages to a published one, and never changes those."""

import re
import shlex
import shutil
import sys
from collections.abc import Collection, Iterable, Iterator, Mapping, Set
from dataclasses import dataclass, replace
from graphlib import TopologicalSorter
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryDirectory

from rocm_stack.build.indexing import INDEX, SUBDIRS, entry_of, index_folder
from rocm_stack.channel import pruning, repodata, withdrawals
from rocm_stack.channel.installable import uninstallable
from rocm_stack.channel.ledger import Ledger
from rocm_stack.channel.remote import RemoteChannel
from rocm_stack.channel.repodata import FileName, Record
from rocm_stack.channel.uploader import Uploader
from rocm_stack.sources.transport import Client, NotFoundError, TransferError, local_path
from rocm_stack.system import archive
from rocm_stack.system.cache import locked
from rocm_stack.system.console import say
from rocm_stack.system.credentials import without_credentials
from rocm_stack.system.errors import StackError, UsageError
from rocm_stack.system.files import sha256_of


@dataclass(frozen=True)
class Options:
    upload: str | None
    skip_existing: bool
    dry_run: bool
    prune_to: str | None = None


@dataclass(frozen=True)
class Destination:
    name: str
    """As the user typed it, without a login."""
    records: Mapping[Path, Record]
    checksums: Mapping[Path, str | None]
    """Of the files that are there."""
    withdrawn: Set[Path]
    in_index: Set[Path]
    """All that the index names, as a record or as removed. Other commands know no more."""

    @property
    def unindexed(self) -> list[Path]:
        """An interrupted run leaves files that lack only their records."""
        return sorted(self.checksums.keys() - self.records.keys())


def publish(folder: Path, destination: str, options: Options) -> list[Path]:
    """Returns the packages that were new there."""
    name = without_credentials(destination) if "://" in destination else destination
    uploader = _uploader(name, options)
    limit = None if options.prune_to is None else pruning.parse_size(options.prune_to)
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
            return _to_service(folder, ours, destination, name, uploader, options)
        return _to_folder(folder, ours, _place(destination, folder), name, limit, options)


def _place(destination: str, folder: Path) -> Path:
    place = local_path(destination) if "://" in destination else Path(destination).expanduser()
    if re.match(r"[^/]*:(?!//)", destination) and not place.exists():
        raise UsageError(
            "The destination looks like a host or a URL, and is no folder here.",
            "publish to a folder and copy that, or give a whole URL and --upload. "
            "For a new folder with a colon in its name, start with ./",
        )
    if place.resolve() == folder.resolve():
        raise UsageError(f"{place} is the channel itself.", "name another destination.")
    if place.name in SUBDIRS and (place / INDEX).exists():
        raise UsageError(f"{place} is a part of a channel.", f"publish to {place.parent}.")
    return place.absolute()


def _uploader(name: str, options: Options) -> Uploader | None:
    is_url = "://" in name and not name.startswith("file:")
    if options.prune_to is not None and (is_url or options.upload is not None):
        raise UsageError(
            "--prune-to works only on a folder: rattler-build cannot remove files from a service.",
            "leave it out, and remove old builds with the service's own tools.",
        )
    if options.upload is not None:
        return Uploader.parse(options.upload)
    if is_url:
        raise UsageError(
            f"{name} is not a folder.",
            "say how to upload there, as in --upload 'prefix --channel NAME'.",
        )
    return None


def _checked(file: Path, record: Record) -> Record:
    if not file.is_file() or sha256_of(file) != record["sha256"]:
        raise StackError(f"{file} differs from its channel's index.", "delete it, and run build.")
    return record


def _to_folder(
    folder: Path,
    ours: Mapping[Path, Record],
    place: Path,
    name: str,
    limit: int | None,
    options: Options,
) -> list[Path]:
    def plan() -> tuple[Destination, list[Path], list[Path]]:
        there = _read_folder(place, name, ours)
        new = _choose(folder, ours, there, options)
        if limit is None:
            return there, new, []
        arriving = {entry: ours[entry] for entry in new} | _records_of(place, there.unindexed)
        contents = pruning.Contents.of(place, there.records, arriving, there.withdrawn)
        return there, new, pruning.choose(contents, ours.keys(), limit)

    if options.dry_run:
        there, new, pruned = plan()
    else:
        if limit is not None and not place.exists():
            plan()  # The lock would make the folder, even for a size that is refused.
        with locked(place / ".lock", str(place)):
            there, new, pruned = plan()
            _change_folder(place, there, [folder / entry for entry in new], pruned)
    for entry in pruned:
        say(f"{'Would prune' if options.dry_run else 'Pruned'} {entry}")
    return [*there.unindexed, *new]


def _records_of(place: Path, entries: Collection[Path]) -> dict[Path, Record]:
    """Indexed elsewhere, since the folder must not change yet."""
    if not entries:
        return {}
    with TemporaryDirectory() as name:
        for subdir in SUBDIRS:
            Path(name, subdir).mkdir()
        for entry in entries:
            shutil.copyfile(place / entry, Path(name, entry))
        index_folder(Path(name))
        return repodata.listed(Path(name))


def _change_folder(
    place: Path, there: Destination, new: Collection[Path], pruned: Collection[Path]
) -> None:
    """In an order that the next run can finish, wherever this one is interrupted."""
    ledger, files = Ledger.read(place), [*(place / entry for entry in there.unindexed), *new]
    arriving = frozenset(map(entry_of, files))
    known = frozenset({*ledger.published, *there.records, *there.withdrawn})
    replace(ledger, published=known, arriving=arriving).write(place)
    gone = {*there.withdrawn, *pruned}
    if files or gone & repodata.listed(place).keys():
        repodata.replace(place, files, gone)
        Ledger(ledger.built, known | arriving).write(place)
    withdrawals.add(place, gone - withdrawals.read(place))
    for entry in pruned:
        (place / entry).unlink()


def _read_folder(place: Path, name: str, ours: Collection[Path]) -> Destination:
    """A package is withdrawn once either its record or its file has been taken away."""
    ledger, listed, removed = Ledger.read(place), repodata.listed(place), withdrawals.read(place)
    present = {entry_of(file) for file in repodata.packages(place)}
    withdrawn = (listed.keys() - present) | removed
    for subdir in SUBDIRS:
        if repodata.read_index(place, subdir):
            unlisted = (present | ledger.published) - listed.keys() - ledger.arriving
        elif (file := place / subdir / "repodata.json").exists():
            raise StackError(
                f"{file} is damaged, so it is not known what was withdrawn. Nothing was published.",
                "correct it, or delete it to have every file beside it listed.",
            )
        else:
            # The numbers of pruned builds stay taken, even once the index is lost.
            unlisted = {*ledger.published} - present - {*ours}
        withdrawn |= {entry for entry in unlisted if entry.parent.name == subdir}
    records = {entry: record for entry, record in listed.items() if entry not in withdrawn}
    checksums = {e: sha256_of(place / e) if e in ours else None for e in present - withdrawn}
    for entry in records.keys() & ours:
        if checksums[entry] != records[entry].get("sha256", checksums[entry]):
            raise StackError(
                f"{place / entry} differs from its index, so clients refuse it. "
                "Nothing was published.",
                f"copy the file with sha256 {records[entry]['sha256']} over it, or delete it to "
                "withdraw it.",
            )
    return Destination(name, records, checksums, withdrawn, listed.keys() | removed)


def _to_service(
    folder: Path,
    ours: Mapping[Path, Record],
    url: str,
    name: str,
    uploader: Uploader,
    options: Options,
) -> list[Path]:
    remote = RemoteChannel.read(url)
    in_index = remote.files.keys() | remote.removed
    checksums = {entry: file.sha256 for entry, file in remote.files.items()}
    if uploader.overwrites:
        checksums.update(_served(remote.url, ours.keys() - in_index))
    there = Destination(name, remote.records, checksums, remote.removed, in_index)
    new = _choose(folder, ours, there, options)
    for entry in () if options.dry_run else new:
        uploader.upload(folder / entry)
    return new


def _served(url: str, entries: Iterable[Path]) -> Iterator[tuple[Path, str]]:
    """The checksums of those that are there. A service's index lags behind its files."""
    for entry in entries:
        try:
            with NamedTemporaryFile() as copy, Path(copy.name).open("wb") as file:
                Client().copy(f"{url}/{entry}", file, sys.maxsize, resume=False)
                file.flush()
                yield entry, sha256_of(Path(copy.name))
        except NotFoundError:
            continue
        except TransferError as error:
            raise StackError(
                f"Cannot tell whether {entry.name} is published already: {error}. "
                "Nothing was published.",
                "check the channel and the network, and run this again.",
            ) from None


def _choose(
    folder: Path, ours: Mapping[Path, Record], there: Destination, options: Options
) -> list[Path]:
    """What is to go there. Refuses the whole channel if one package may not."""
    withdrawn = sorted(ours.keys() & there.withdrawn)
    for entry in withdrawn:
        say(f"{entry.name} was withdrawn there, and stays out.")
    offered = {entry: record["sha256"] for entry, record in ours.items() if entry not in withdrawn}
    changed = [e for e, sha256 in offered.items() if there.checksums.get(e, sha256) != sha256]
    if changed and not options.skip_existing:
        raise StackError(
            f"{_some(changed)} is already published with other bytes. Nothing was published.",
            "pass --skip-existing to keep the published files. Builds of one name have the same "
            "inputs, and differ only in when and by which builder they were made.",
        )
    new = [entry for entry in offered if entry not in there.checksums]
    if low := _numbered_too_low(new, {*there.checksums, *there.withdrawn}):
        raise StackError(
            f"{_some(low)} differs from a published build, and has no higher build number, "
            "so clients would not update to it. Nothing was published.",
            f"run `rocm-stack derive --published {shlex.quote(there.name)}`, and then build. "
            "Give both the same --gfx, --rocm and --channel."
            if _numbered_too_low(new, there.in_index)
            else _raise_build(low),
        )
    for entry in new:
        if fault := archive.fault(folder / entry):
            raise StackError(
                f"{folder / entry} {fault}. Nothing was published.", "delete it, and run build."
            )
    if withdrawn:
        after = {**there.records, **{e: ours[e] for e in offered if e not in there.records}}
        stranded = uninstallable(offered, after, {record["name"] for record in ours.values()})
        if lacking := stranded.intersection(new):
            raise StackError(
                f"{_some(sorted(lacking))} needs a package that was withdrawn. "
                "Nothing was published.",
                _raise_build(withdrawn),
            )
        if stranded:
            say(f"{_some(sorted(stranded))} cannot be installed from there any more.")
            say(f"To mend that, {_raise_build(withdrawn)}")
    return new


def _numbered_too_low(new: Iterable[Path], published: Iterable[Path]) -> list[Path]:
    highest: dict[tuple[str, ...], int] = {}
    for old in filter(None, (FileName.parse(entry.name) for entry in published)):
        release = old.name, old.version, old.rocm
        highest[release] = max(old.build_number, highest.get(release, 0))
    return [
        entry
        for entry in new
        if (file := FileName.parse(entry.name))
        and highest.get((file.name, file.version, file.rocm), -1) >= file.build_number
    ]


def _raise_build(entries: Iterable[Path]) -> str:
    names = ", ".join(sorted({entry.name.rsplit("-", 2)[0] for entry in entries}))
    return f"raise the build `number` in the recipe of {names}, and run build."


def _some(entries: Collection[Path]) -> str:
    return next(iter(entries)).name + (
        f" (and {len(entries) - 1} more)" if len(entries) > 1 else ""
    )
