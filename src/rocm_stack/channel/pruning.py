"""Chooses the old builds that a published folder gives up to fit a size."""

import json
import math
import re
from collections.abc import Collection, Iterable, Mapping, Set
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pydantic import ByteSize, TypeAdapter
from rattler import Version

from rocm_stack.build.indexing import INDEX, SUBDIRS
from rocm_stack.channel.installable import solutions
from rocm_stack.channel.repodata import FileName, Record
from rocm_stack.system.errors import StackError, UsageError

# An index and a ledger, before they have any package.
_EMPTY_INDEX = 300


@dataclass(frozen=True)
class Contents:
    """A folder as it would be once the new packages are in."""

    records: Mapping[Path, Record]
    withdrawn: Mapping[Path, int]
    """The sizes of our builds that have a file and no record."""
    size: int

    @classmethod
    def of(
        cls,
        place: Path,
        listed: Mapping[Path, Record],
        arriving: Mapping[Path, Record],
        withdrawn: Collection[Path],
    ) -> "Contents":
        sizes = {
            Path(folder, name).relative_to(place): (folder / name).lstat().st_size
            for folder, _, names in place.walk()
            for name in names
        }
        for subdir in SUBDIRS:
            sizes.setdefault(Path(subdir, INDEX), _EMPTY_INDEX)
        for entry, record in arriving.items():
            # With its record, and its name in the index and the ledger.
            sizes[entry] = record["size"] + len(json.dumps([record, *[str(entry)] * 3]))
        return cls(
            {**listed, **arriving},
            {e: sizes[e] for e in withdrawn if e in sizes and FileName.parse(e.name)},
            sum(sizes.values()),
        )


def parse_size(text: str) -> int:
    # pydantic ignores what follows a size, and would read 1,5GB as one byte.
    if re.fullmatch(r"\d*\.?\d+ *[A-Za-z]*", text.strip()):
        with suppress(OverflowError, ValueError):
            return int(TypeAdapter(ByteSize).validate_python(text))
    raise UsageError(f"--prune-to '{text}' is not a size.", "give one such as 900MB or 3GiB.")


def choose(contents: Contents, current: Set[Path], limit: int) -> list[Path]:
    """The oldest first. `current` is what is being published, which may be a step back."""
    if contents.size <= limit:
        return []
    records = contents.records
    ours = {entry: file for entry in records if (file := FileName.parse(entry.name))}
    names = {entry.name.rsplit("-", 2)[0] for entry in [*ours, *contents.withdrawn]}
    needs = solutions(records, records, names)

    def whole(entries: Iterable[Path]) -> set[Path]:
        found, rest = set[Path](), [*entries]
        while rest:
            if (entry := rest.pop()) not in found:
                found.add(entry)
                rest += needs.get(entry, ())
        return found

    def size_of(entries: Iterable[Path]) -> int:
        return sum(contents.withdrawn.get(e) or records.get(e, {}).get("size", 0) for e in entries)

    kept = whole({*_newest(ours), *(records.keys() - ours.keys()), *(current & records.keys())})
    old = sorted(ours.keys() - kept, key=lambda e: (records[e].get("timestamp") or 0, e))
    # What cannot be installed is of the least use.
    old = [*sorted(contents.withdrawn), *sorted(old, key=needs.__contains__)]
    size = contents.size - size_of(old)
    if size > limit:
        raise StackError(
            f"The newest builds, what they need and the folder's other files take {_text(size)}, "
            "which is more than --prune-to allows. Nothing was changed.",
            f"pass --prune-to {_text(size)} or more.",
        )
    for entry in reversed(old):
        more = whole([entry]) - kept
        size += size_of(more)
        if size > limit or entry not in needs:
            break
        kept |= more
    return [entry for entry in old if entry not in kept]


def _newest(builds: Mapping[Path, FileName]) -> Collection[Path]:
    """What a client would choose, of each package and ROCm version."""
    ranked = sorted(builds, key=lambda e: (Version(builds[e].version), builds[e].build_number))
    return {builds[entry].slot: entry for entry in ranked}.values()


def _text(size: int) -> str:
    """Rounded up, so that it can be typed as the limit."""
    return f"{math.ceil(size / 1e6)}MB" if size > 1e7 else f"{math.ceil(size / 1e3)}kB"
