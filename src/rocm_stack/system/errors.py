"""Failures that the user is told about in two lines, with no traceback."""

import errno
import os
from pathlib import Path

from rocm_stack.system.credentials import redact


class StackError(Exception):
    """A problem found while working."""

    exit_code = 1

    def __init__(self, cause: str, fix: str) -> None:
        super().__init__(redact(f"{cause}\nFix: {fix}"))


class UsageError(StackError):
    """A bad argument or a bad input file."""

    exit_code = 2


def disk_full(folder: Path | str) -> StackError:
    return StackError(
        f"The disk that holds {folder} is full.",
        "free some space and run this again; it goes on where it stopped. A full build needs "
        "15 GB, and ROCM_STACK_CACHE moves the cache to another disk.",
    )


def says_disk_full(message: str) -> bool:
    """For other programs' errors, which reach us only as text."""
    return os.strerror(errno.ENOSPC) in message
