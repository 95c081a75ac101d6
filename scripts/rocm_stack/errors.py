"""Failures that the user is told about in two lines, with no traceback."""


class StackError(Exception):
    """A problem found while working."""

    exit_code = 1

    def __init__(self, cause: str, fix: str) -> None:
        super().__init__(f"{cause}\nFix: {fix}")


class UsageError(StackError):
    """A bad argument or a bad input file."""

    exit_code = 2
