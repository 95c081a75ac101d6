"""The process tree, as /proc shows it."""

import contextlib
from pathlib import Path


def parent_of(process: int) -> int:
    # The name before it may hold spaces and brackets.
    return int(Path(f"/proc/{process}/stat").read_bytes().rpartition(b")")[2].split()[1])


def children_of(process: int) -> list[int]:
    children = []
    for folder in Path("/proc").iterdir():
        with contextlib.suppress(OSError):  # It has ended.
            if folder.name.isdecimal() and parent_of(int(folder.name)) == process:
                children.append(int(folder.name))
    return children
