"""Draws a suite's cases and runs them, until each routine has its share of cases that computed."""

import gzip
import random
import re
import tempfile
import zlib
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from rocm_doctor.upstream import gtest, records
from rocm_doctor.upstream.cases import (
    ABANDONED,
    NO_KERNELS,
    NO_WORK,
    SKIPPED,
    UNAVAILABLE,
    Case,
    Tally,
)
from rocm_doctor.upstream.suites import SUITES

# What is drawn for each case that a routine still lacks, in one round after another.
_DRAWS = (1, 1, 2, 4, 8, 32)
_RECORDS_PER_CASE = 16
_FRUITLESS_STARTS = 5
_LONGEST_ARGUMENT = 100_000  # Linux takes 128 KiB.
# The cases are small, and idle threads of the CPU's libraries spin.
_VARIABLES = {"GTEST_LISTENER": "PASS_LINE_IN_LOG", "OMP_NUM_THREADS": "1"}
_NOT_INHERITED = ("GTEST_", "TESTBRIDGE_", "AMD_LOG_", "OPENBLAS_NUM_THREADS")


class SuiteError(Exception):
    """It cannot even tell its cases."""


class Job(NamedTuple):
    suite: str
    target: str
    home: Path
    share: int
    seed: int
    routines: str  # A pattern; the others are as if they were not there.
    lacking: Collection[str]  # Of the suite's `also`.
    patience: float


class _Test(NamedTuple):
    program: Path
    name: str
    case: Case


def run_suite(job: Job, variables: Mapping[str, str]) -> Tally:
    with tempfile.TemporaryDirectory(prefix="rocm-doctor-") as scratch:
        return _Run(job, variables, Path(scratch)).run()


class _Run:
    def __init__(self, job: Job, variables: Mapping[str, str], scratch: Path) -> None:
        self.job, self.suite, self.scratch, self.tally = job, SUITES[job.suite], scratch, Tally()
        self.source = next(job.home.glob("*.data.gz"), job.home / "cases.data.gz")
        self.data = scratch / self.source.stem
        words = {"data": self.data, "scratch": scratch, "home": job.home, "seed": job.seed}
        self.arguments = [argument.format_map(words) for argument in self.suite.arguments]
        self.variables = {k: v for k, v in variables.items() if not k.startswith(_NOT_INHERITED)}
        self.variables |= {k: v.format_map(words) for k, v in self.suite.variables.items()}
        self.variables |= _VARIABLES
        self.computed: Counter[str] = Counter()
        self.fruitless = 0

    def run(self) -> Tally:
        queues: dict[str, list[_Test]] = defaultdict(list)
        for test in self._catalogue():
            if test.case.left_out:
                self.tally.leave_out(test.case, test.case.left_out)
            else:
                queues[test.case.routine].append(test)
        for routine, queue in queues.items():
            chance = random.Random(f"{self.job.seed} {routine}").random
            queue.sort(key=lambda test: (test.case.rank(), chance()))
        for draws in _DRAWS:
            drawn: dict[Path, list[_Test]] = defaultdict(list)
            for routine, queue in queues.items():
                count = max(self.job.share - self.computed[routine], 0) * draws
                small = sum(test.case.rank() == 1 for test in queue[:count])
                # Larger ones are only for reaching a routine at all.
                count = min(count, small + (0 if self.computed[routine] else min(draws, 2)))
                for test in queue[:count]:
                    drawn[test.program].append(test)
                del queue[:count]
            for program, tests in drawn.items():
                self._execute(program, {test.name: test.case for test in tests})
        for queue in queues.values():
            for test in queue:
                self.tally.leave_out(test.case, test.case.why_not_run())
        return self.tally

    def _judged(self, case: Case) -> Case | None:
        if not re.match(self.job.routines, case.routine, re.IGNORECASE):
            self.tally.not_asked_for.add(case.routine.lower())
            return None
        lacks = any(re.match(self.suite.also[name], case.routine) for name in self.job.lacking)
        return case._replace(left_out=NO_KERNELS) if lacks and not case.left_out else case

    def _start(self, program: Path, option: str, more: Mapping[str, str]) -> gtest.Program:
        command = [str(program), *self.arguments, option]
        return gtest.Program(
            command, {**self.variables, **more}, str(self.scratch), self.job.patience
        )

    def _catalogue(self) -> Iterator[_Test]:
        unlisted = self._write_data(self.suite.layout) if self.suite.layout else 0
        if not (programs := sorted(self.job.home.glob(self.suite.programs))):
            raise SuiteError(f"{self.job.home / self.suite.programs} is missing")
        for program in programs:
            listing = self._start(program, "--gtest_list_tests", {})
            for listed in gtest.read_listing(listing):
                unlisted -= bool(self.suite.layout) and listed.parameter.startswith("{ ")
                case = self.suite.describe(listed)
                if "DISABLED_" in listed.name or "known_bug" in listed.name:
                    case = case._replace(left_out=case.left_out or UNAVAILABLE)
                if judged := self._judged(case):
                    yield _Test(program, listed.name, judged)
            if listing.trouble:
                cause = f"{program.name} cannot list its cases: {listing.trouble}"
                raise SuiteError("\n".join([cause, *listing.last_lines]))
        # The program drops the records that are for other GPUs.
        if unlisted > 0:
            self.tally.leave_out(Case(""), UNAVAILABLE, unlisted)

    def _write_data(self, layout: records.Layout) -> int:
        """Returns the number of its records."""

        def describe(*fields: object) -> Case:
            return self._judged(layout.describe(self.job.target, *fields)) or Case(
                "", left_out="other"
            )

        most = self.job.share * _RECORDS_PER_CASE
        try:
            with gzip.open(self.source) as file:
                found = records.sample(
                    file, layout._replace(describe=describe), most, self.job.seed
                )
        except (ValueError, EOFError, FileNotFoundError, gzip.BadGzipFile, zlib.error) as error:
            raise SuiteError(f"{self.source} cannot be read: {error}") from None
        self.data.write_bytes(found.content)
        for case, count in found.rest.items():
            if case.left_out != "other":
                self.tally.leave_out(case, case.why_not_run(), count)
        return found.taken.total()

    def _execute(self, program: Path, waiting: dict[str, Case]) -> None:
        """After a crash or a hang, the program starts again with the cases that are left."""
        while waiting and self.fruitless < _FRUITLESS_STARTS:
            # rocblas-test ignores a filter in --gtest_flagfile.
            names = f"{':'.join(waiting)}:"[:_LONGEST_ARGUMENT].rpartition(":")[0]
            started = self._start(program, f"--gtest_filter={names}", gtest.LOG_KERNELS)
            outcomes, unfinished = gtest.read_outcomes(started)
            unanswered = set(names.split(":")) - outcomes.keys()
            verdicts = {outcome.verdict for name, outcome in outcomes.items() if name in waiting}
            self.fruitless = self.fruitless + 1 if verdicts <= {"failed"} else 0
            for name, outcome in outcomes.items():
                if case := waiting.pop(name, None):
                    self._count(name, case, outcome)
            ending = started.trouble or "it exited too soon"
            if unfinished:
                self.tally.failed[unfinished] = f"{outcomes[unfinished].output}\n{ending}".strip()
            elif unanswered or (started.trouble and not _is_plain_failure(ending, verdicts)):
                self.tally.failed[program.name] = "\n".join([*started.last_lines, ending])
            else:
                self.fruitless = 0
        for case in waiting.values():
            self.tally.leave_out(case, ABANDONED)

    def _count(self, name: str, case: Case, outcome: gtest.Outcome) -> None:
        if outcome.verdict in ("idle", "skipped"):
            self.tally.leave_out(case, NO_WORK if outcome.verdict == "idle" else SKIPPED)
            return
        self.computed[case.routine] += 1
        self.tally.reached.add(case.routine)
        if outcome.verdict == "passed":
            self.tally.passed += 1
        else:
            self.tally.failed[name] = outcome.output


def _is_plain_failure(ending: str, verdicts: Collection[str]) -> bool:
    return "failed" in verdicts and ending.endswith(" code 1")
