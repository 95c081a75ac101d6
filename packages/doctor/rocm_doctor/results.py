"""What a check found, and how that is shown and turned into an exit code."""

from collections.abc import Iterable, Mapping, Sequence
from types import MappingProxyType
from typing import Literal, NamedTuple

EXIT_FINE, EXIT_PROBLEM, EXIT_USAGE, EXIT_SKIPPED = 0, 1, 2, 77

Status = Literal["passed", "failed", "skipped", "warning"]
_SEVERITY = ("failed", "warning", "skipped", "passed")
DOCTOR_FAILED = "doctor-failed"
QUOTE = "  | "
_LINES_QUOTED, _LONGEST_QUOTE = 8, 400


class UsageError(Exception):
    """A bad argument or variable."""

    def __init__(self, cause: str, fix: str) -> None:
        super().__init__(f"{cause}\nFix: {fix}")


class Result(NamedTuple):
    check: str
    status: Status
    id: str  # Stable, for programs; the message may change.
    message: str
    fix: str | None = None
    details: Mapping[str, object] = MappingProxyType({})  # For programs.

    def __hash__(self) -> int:
        return hash((self.id, self.message))

    def __str__(self) -> str:
        status = "FAILED" if self.status == "failed" else self.status
        label = "" if self.status == "passed" else f" [{self.id}]"
        first, newline, rest = self.cause_and_fix().partition("\n")
        return f"{self.check} {status}: {first}{label}{newline}{rest}"

    def cause_and_fix(self) -> str:
        return f"{self.message}\nFix: {self.fix}" if self.fix else self.message


def reinstall(*packages: str) -> str:
    return f"conda install --force-reinstall {' '.join(dict.fromkeys(packages))}"


def quoted(output: bytes) -> str:
    """The end of a child's output, to put after a message."""
    lines = [line for line in output.decode(errors="replace").splitlines() if line.strip()]
    # Whole words only: half of a private name could not be recognised and taken out.
    cut = (
        line if len(line) <= _LONGEST_QUOTE else line[:_LONGEST_QUOTE].rpartition(" ")[0] + " ..."
        for line in lines[-_LINES_QUOTED:]
    )
    return "".join(f"\n{QUOTE}{line}" for line in cut)


def counted(number: int, singular: str, plural: str) -> str:
    return f"{number} {singular if number == 1 else plural}"


def abridged(lines: Sequence[str], most: int) -> list[str]:
    return [*lines[:most], f"and {len(lines) - most} more"] if lines[most:] else list(lines)


def findings(results: Iterable[Result]) -> list[Result]:
    return [result for result in results if result.status != "passed"]


def any_failed(results: Iterable[Result]) -> bool:
    return any(result.status == "failed" for result in results)


def exit_code(results: Sequence[Result]) -> int:
    """A skip is never a pass, but one idle GPU beside a working one is not a skip."""
    if any_failed(results):
        return EXIT_PROBLEM
    skipped = {result.check for result in results if result.status == "skipped"}
    passed = {result.check for result in results if result.status == "passed"}
    gave_up = any(result.id == DOCTOR_FAILED for result in results)
    return EXIT_SKIPPED if gave_up or skipped - passed else EXIT_FINE


def distinct(results: Sequence[Result]) -> list[Result]:
    """Two checks may meet the same obstacle. The gravest word on it stays."""
    kept: dict[tuple[str, str], Result] = {}
    for result in results:
        key = result.id, result.message
        kept[key] = min(kept.get(key, result), result, key=lambda r: _SEVERITY.index(r.status))
    return list(kept.values())


def summary(results: Sequence[Result]) -> str:
    found = findings(distinct(results))
    counts = [
        counted(number, word, f"{word}s")
        for status, word in (("failed", "problem"), ("warning", "warning"), ("skipped", "skip"))
        if (number := sum(finding.status == status for finding in found))
    ]
    ids = ", ".join(dict.fromkeys(finding.id for finding in found))
    tested = {result.details.get("device") for result in results} - {None}
    passed = len(tested - {finding.details.get("device") for finding in findings(results)})
    gpus = counted(passed, "GPU", "GPUs") if passed else "No GPU"
    outcome = f"{', '.join(counts)} ({ids})" if found else "no findings"
    return f"Summary: {outcome}. {gpus} passed the self-test."
