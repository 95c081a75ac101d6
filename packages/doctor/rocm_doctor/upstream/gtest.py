"""Starts a GoogleTest program, and reads what it prints."""

import os
import re
import select
import subprocess
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

# HIP then names each kernel that it launches. AMD's programs report some skips as passes, and
# only this tells a case that computed from one that returned at once.
LOG_KERNELS = {"AMD_LOG_LEVEL": "3", "AMD_LOG_MASK": str(1 << 21)}
_LOG_LINE = re.compile(r":\d:.*:\d+ *: \d+ us: ")
# HIP's own kernels copy and fill, and rocSOLVER clears `info` even for an empty matrix.
_KERNEL = re.compile(r"ShaderName : (?!__amd_rocclr_|.*::reset_(batch_)?info<)")
_MARK = re.compile(r"\[ +(RUN|OK|FAILED|SKIPPED) +\] ([^\s,]+)")
_LISTED = re.compile(r"(  )?([\w/]+\.?)(?:  # (?:GetParam\(\)|TypeParam) = (.*))?")
_LINES_KEPT = 8

Verdict = Literal["passed", "idle", "skipped", "failed"]


class Listed(NamedTuple):
    group: str
    test: str
    parameter: str

    @property
    def name(self) -> str:
        return f"{self.group}.{self.test}"


class Outcome(NamedTuple):
    verdict: Verdict
    output: str = ""


class Program:
    """Its lines of output, once; then `trouble` says if it did not exit with 0."""

    def __init__(
        self, command: Sequence[str], variables: Mapping[str, str], folder: str, patience: float
    ) -> None:
        self._start = command, variables, folder, patience
        self.trouble: str | None = None
        self.last_lines: deque[str] = deque(maxlen=_LINES_KEPT)

    def __iter__(self) -> Iterator[str]:
        command, variables, folder, patience = self._start
        pipes = subprocess.DEVNULL, subprocess.PIPE, subprocess.STDOUT
        with subprocess.Popen(command, 0, None, *pipes, env=variables, cwd=folder) as process:
            assert process.stdout
            rest = b""
            try:
                while select.select([process.stdout], [], [], patience)[0]:
                    if not (block := os.read(process.stdout.fileno(), 1 << 16)):
                        process.wait(patience)
                        break
                    whole, _, rest = (rest + block).rpartition(b"\n")
                    lines = whole.decode(errors="replace").split("\n")
                    self.last_lines.extend(filter(_is_message, lines[-4 * _LINES_KEPT :]))
                    yield from lines
            except subprocess.TimeoutExpired:
                pass
            finally:
                code = process.poll()
                process.kill()
        if code is None:
            self.trouble = f"it hung: nothing happened for {patience:g} s"
        elif code:
            self.trouble = f"it ended with {f'code {code}' if code > 0 else f'signal {-code}'}"


def read_listing(lines: Iterable[str]) -> Iterator[Listed]:
    """Of --gtest_list_tests, among whatever else the program prints."""
    group, of_group = "", ""
    for line in lines:
        if not (match := _LISTED.fullmatch(line)):
            continue
        indent, name, parameter = match.groups("")
        if not indent and name.endswith("."):
            group, of_group = name[:-1], parameter
        elif indent and group:
            yield Listed(group, name, parameter or of_group)


def read_outcomes(lines: Iterable[str]) -> tuple[dict[str, Outcome], str | None]:
    """Of each case that started, and the name of one that never ended. That one has failed."""
    outcomes: dict[str, Outcome] = {}
    running, has_computed = None, False
    said: deque[str] = deque(maxlen=_LINES_KEPT)
    for line in lines:
        word, name = mark.groups() if (mark := _MARK.search(line)) else (None, None)
        if word == "RUN":
            running, has_computed = name, False
            said.clear()
        elif running and name == running:
            if word == "FAILED":
                outcomes[running] = Outcome("failed", "\n".join(said))
            elif word == "SKIPPED" or any("Skipped test due to" in each for each in said):
                outcomes[running] = Outcome("skipped")
            else:
                outcomes[running] = Outcome("passed" if has_computed else "idle")
            running = None
        elif _is_message(line):
            said.append(line)
        elif _KERNEL.search(line):
            has_computed = True
    if running:
        outcomes[running] = Outcome("failed", "\n".join(said))
    return outcomes, running


def _is_message(line: str) -> bool:
    return bool(line.strip()) and not _LOG_LINE.search(line)
