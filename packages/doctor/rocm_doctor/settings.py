"""The user's settings for the doctor, read as they may have been typed."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from rocm_doctor.results import UsageError

TIMEOUT_VARIABLE = "ROCM_STACK_SELFTEST_TIMEOUT"
DEFAULT_TIMEOUT, LONGEST_TIMEOUT = 60, 86400
DEFAULT_SHARE, DEFAULT_SEED = 8, 1


def read_timeout(option: str | None, variables: Mapping[str, str]) -> float:
    text = (option or "").strip() or variables.get(TIMEOUT_VARIABLE, "").strip() or DEFAULT_TIMEOUT
    with suppress(ValueError):
        if 0 < (seconds := float(text)) <= LONGEST_TIMEOUT:
            return seconds
    raise UsageError(
        f"The time-out {text!r} is not a number of seconds above 0 and up to {LONGEST_TIMEOUT}.",
        f"give --timeout or {TIMEOUT_VARIABLE} a value such as {DEFAULT_TIMEOUT}",
    )


def read_size(text: str | None) -> int | None:
    if text is None:
        return None
    with suppress(ValueError):
        if 0 < (size := int(text)) < 2**63:
            return size
    raise UsageError(
        f"The size {text!r} is not a whole number from 1 to 2^63 - 1.",
        "give --max-size a value such as 1000000",
    )


def read_number(option: str, text: str | None, default: int, least: int, most: int) -> int:
    with suppress(ValueError):
        if least <= (number := default if text is None else int(text)) <= most:
            return number
    raise UsageError(
        f"{text!r} is not a whole number from {least} to {most}.",
        f"give {option} a value such as {default}",
    )


def read_list(texts: Sequence[str] | None) -> list[str]:
    """Of a repeated option, each of whose values may have commas."""
    return [word.strip() for text in texts or () for word in text.split(",")]


def read_module(text: str) -> str:
    name = text.strip()
    if all(part.isidentifier() for part in name.split(".")):
        return name
    raise UsageError(
        f"{text!r} is not the name of a module.",
        "give --import what follows `import` in Python, such as torch; repeat it for each module",
    )
