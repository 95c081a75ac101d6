"""Makes a folder of packages into a channel that a builder or a client can read."""

import asyncio
import json
from collections.abc import Iterable
from pathlib import Path

from rocm_stack.system.errors import StackError, disk_full, says_disk_full

SUBDIRS = ("linux-64", "noarch")
INDEX = "repodata.json"


def entry_of(file: Path) -> Path:
    return Path(file.parent.name, file.name)


def link_into(channel: Path, files: Iterable[Path]) -> None:
    """Make a new channel of files on the same disk, for one build."""
    for subdir in SUBDIRS:
        (channel / subdir).mkdir(parents=True)
    for file in files:
        (channel / entry_of(file)).hardlink_to(file)
    index_folder(channel)


def index_folder(channel: Path) -> None:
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
        index = json.loads((channel / subdir / INDEX).read_bytes())
        # Optional, and pixi 0.69 rejects an index that has it in this form.
        index["info"].pop("repodata_revisions", None)
        (channel / subdir / INDEX).write_text(json.dumps(index))
