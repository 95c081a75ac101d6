"""The `removed` list of a folder's index, by which readers know that a build number is taken."""

import json
from collections.abc import Collection
from pathlib import Path

from rocm_stack.build.indexing import INDEX, SUBDIRS
from rocm_stack.channel import repodata
from rocm_stack.system.files import replace_files


def read(place: Path) -> set[Path]:
    return {
        Path(subdir, name)
        for subdir in SUBDIRS
        for name in (repodata.read_index(place, subdir) or {}).get("removed") or []
    }


def add(place: Path, entries: Collection[Path]) -> None:
    """The caller holds the channel's lock, and then takes out the records."""
    indexes = {}
    for subdir in SUBDIRS:
        names = {entry.name for entry in entries if entry.parent.name == subdir}
        if names and (index := repodata.read_index(place, subdir)):
            index["removed"] = sorted(names.union(index.get("removed") or []))
            indexes[place / subdir / INDEX] = json.dumps(index).encode()
    replace_files(indexes)
