"""Brings new builds into a channel, in the place of those that `build` put there before."""

import filecmp
from collections.abc import Collection, Iterable, Mapping, Sequence, Set
from pathlib import Path

from rocm_stack.build.indexing import SUBDIRS, entry_of
from rocm_stack.channel import ledger, repodata
from rocm_stack.channel.ledger import Ledger
from rocm_stack.channel.repodata import FileName, Record
from rocm_stack.system import archive
from rocm_stack.system.cache import locked
from rocm_stack.system.console import say
from rocm_stack.system.errors import UsageError


def refusal(folder: Path) -> UsageError:
    return UsageError(
        f"{folder} is a published channel, which only `publish` adds to. Nothing was changed.",
        f"pass another --channel, and then publish that to {folder}.",
    )


def update(folder: Path, files: Sequence[Path]) -> None:
    with locked(folder / ".lock", str(folder)):
        if Ledger.read(folder).is_published:
            raise refusal(folder)
        listed = repodata.listed(folder)
        present = {entry_of(file) for file in repodata.packages(folder)}
        intact = {
            e for e in present & listed.keys() if (folder / e).stat().st_size == listed[e]["size"]
        }
        ours, wanted = _built_here(folder, present), {entry_of(file) for file in files}
        copies = [file for file in files if _is_to_copy(file, folder, ours, present, intact)]
        copied = {entry_of(file) for file in copies}

        slots = {_slot(entry) for entry in wanted}
        outdated = {entry for entry in present - wanted if _slot(entry) in slots}
        if kept := outdated - ours:
            say(
                f"Kept the older builds of {_names(kept)}: `build` has no record of putting them "
                f"in {folder}, so they may be published. If they are not, delete them."
            )
        replaced = outdated & ours
        unindexed = present - intact - copied - replaced
        damaged = {e for e in unindexed if e.suffix == ".conda" and archive.is_damaged(folder / e)}
        broken = {subdir for subdir in SUBDIRS if not repodata.read_index(folder, subdir)}
        # A build that someone else put here, and that the index leaves out, was withdrawn.
        to_index = [
            folder / entry
            for entry in sorted(unindexed - damaged)
            if entry in {*ours, *wanted, *listed} or not _slot(entry) or entry.parent.name in broken
        ]
        gone = replaced | (damaged & (ours | listed.keys())) | (listed.keys() - present - copied)
        if not (copies or to_index or gone or broken):
            return

        with repodata.Staged.of(folder, [*copies, *to_index]) as staged:
            stranded = _stranded(listed, staged.records, gone) - wanted
            Ledger(built=frozenset(ours | copied)).write(folder)
            staged.commit(unlisted=gone | (stranded & ours))
        for entry in (gone | stranded) & ours:
            (folder / entry).unlink(missing_ok=True)
        Ledger(built=frozenset((ours - gone - stranded) | copied)).write(folder)
        _report(replaced, damaged, stranded, ours)


def _slot(entry: Path) -> tuple[str, ...] | None:
    ours = FileName.parse(entry.name)
    return ours.slot if ours else None


def _built_here(folder: Path, present: Set[Path]) -> set[Path]:
    """A folder without a ledger may be a published one, unless it is the default channel."""
    if (folder / ledger.FILE).exists():
        return {*Ledger.read(folder).built & present}
    builds = {entry for entry in present if _slot(entry)}
    has_history = len({*map(_slot, builds)}) < len(builds)
    return builds if folder.resolve() == Path.cwd() / "channel" and not has_history else set()


def _is_to_copy(
    file: Path, folder: Path, ours: Set[Path], present: Set[Path], intact: Set[Path]
) -> bool:
    entry = entry_of(file)
    # Each builder gives the same build the same name. A copy keeps its time, so this is quick.
    if entry in intact and filecmp.cmp(file, folder / entry):
        return False
    if entry in ours or entry not in present or archive.is_damaged(folder / entry):
        return True
    say(f"Kept {folder / entry}, which may be published. If it is not, delete it to get ours.")
    return False


def _stranded(
    before: Mapping[Path, Record], new: Mapping[Path, Record], gone: Collection[Path]
) -> set[Path]:
    """The packages that can no longer be installed."""
    if not gone:
        return set()
    from rocm_stack.channel.installable import uninstallable  # Slow to import.

    after = {entry: record for entry, record in {**before, **new}.items() if entry not in gone}
    names = {file.name for entry in [*after, *gone] if (file := FileName.parse(entry.name))}
    failing = uninstallable(after, after, names)
    return failing - uninstallable(failing & before.keys(), before, names)


def _names(entries: Iterable[Path]) -> str:
    return ", ".join(sorted({entry.name.rsplit("-", 2)[0] for entry in entries}))


def _report(replaced: Set[Path], damaged: Set[Path], stranded: Set[Path], ours: Set[Path]) -> None:
    if replaced:
        say(f"Replaced the older builds of {_names(replaced)}.")
    for entry in sorted(damaged):
        say(f"Left out {entry.name}, which is damaged. Build it again.")
    for entry in sorted(stranded & ours):
        say(f"Removed {entry.name}, which needs a build that is gone. Build it again.")
    for entry in sorted(stranded - ours):
        say(f"{entry.name} can no longer be installed: it needs a build that is gone.")
