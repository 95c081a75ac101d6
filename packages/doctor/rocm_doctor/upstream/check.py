"""Runs the suites on one GPU, each in a worker, and words what came of them."""

import difflib
import fnmatch
import os
import sys
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from rocm_doctor.results import Result, UsageError, abridged, counted, quoted, reinstall
from rocm_doctor.selftest.gpu_test import DIAGNOSE, Bench, Device, failed
from rocm_doctor.selftest.hip import Hip, StepError
from rocm_doctor.selftest.supervisor import Request, ask_workers
from rocm_doctor.selftest.worker import Step
from rocm_doctor.upstream.runner import Job, SuiteError, run_suite
from rocm_doctor.upstream.suites import SUITES

CHECK, PACKAGE = "upstream-tests", "rocm-upstream-tests"
_FOLDER = "libexec/rocm"
# The time-out itself is how long a program may be silent.
_TIMES_THE_TIMEOUT = 120
# Unlike rocFFT's other variables, it stays: compiling takes most of a second run's time.
_FFT_CACHE = "ROCFFT_RTC_CACHE_PATH"
_CASES_SHOWN, _CASES_RECORDED = 5, 100


class Choice(NamedTuple):
    share: int  # Cases of each routine.
    seed: int
    suites: Sequence[str] = ()  # By default, each whose kernels are installed.
    routines: Sequence[str] = ()  # Patterns.

    @property
    def is_narrow(self) -> bool:
        return bool(self.suites or self.routines)


def read_suites(names: Sequence[str]) -> list[str]:
    for name in names:
        if name.lower() not in (*SUITES, "all"):
            raise UsageError(
                f"There is no suite {name!r}.", f"give --suite all, or some of {', '.join(SUITES)}"
            )
    return list(dict.fromkeys(name.lower() for name in names))


def check_suites(bench: Bench, device: Device, is_sound: bool, choice: Choice) -> Iterator[Result]:
    installed, found = bench.installation.manifests, False
    for name, suite in SUITES.items():
        is_named = name in choice.suites
        if choice.suites and not is_named and "all" not in choice.suites:
            continue
        lacking = [
            p for p in (*suite.kernels, *suite.also) if f"{p}-{device.target}" not in installed
        ]
        missing = [package for package in suite.kernels if package in lacking]
        if missing and not is_named:
            continue
        found = True
        if missing:
            result = _no_kernels(bench, device, name, missing)
        elif not is_sound:
            message = f"{device}: the self-test has not passed on it."
            result = Result(f"{name}-tests", "skipped", "upstream-untested", message)
        else:
            result = _check(bench, device, name, choice, lacking)
        yield result._replace(details={"device": device.index, "suite": name, **result.details})
    if not found:
        result = _no_kernels(bench, device, "rocblas", SUITES["rocblas"].kernels)
        yield result._replace(check=CHECK, details={"device": device.index})


def _no_kernels(bench: Bench, device: Device, name: str, missing: Sequence[str]) -> Result:
    packages = [
        f"{kernels.package}-{device.target}"
        for kernels in bench.installation.kernels()
        if kernels.package in missing and kernels.exist_for(device.target)
    ]
    message = f"{device}: {SUITES[name].title}'s tests need kernels that are not installed."
    fix = f"conda install {' '.join(packages)}" if packages else "none yet; they are not built"
    return Result(f"{name}-tests", "skipped", "upstream-untested", message, fix)


def _run(_: Hip, job: Job) -> Iterator[dict[str, Any]]:
    try:
        tally = run_suite(job, os.environ)
    except SuiteError as error:
        cause, _newline, output = str(error).partition("\n")
        print(output, file=sys.stderr)
        raise StepError("broken-suite", cause) from None
    yield {
        "ran": tally.passed + len(tally.failed),
        "passed": tally.passed,
        "failed": dict(list(tally.failed.items())[:_CASES_RECORDED]),
        "left_out": dict(sorted(tally.left_out.items())),
        "routines": len(tally.reached),
        "unreached": tally.unreached(),
        "others": sorted(tally.not_asked_for - {""}),
    }


def _check(bench: Bench, device: Device, name: str, choice: Choice, lacking: list[str]) -> Result:
    check, title = f"{name}-tests", SUITES[name].title
    print(f"Running AMD's tests of {title} on {device}.", file=sys.stderr, flush=True)
    home = bench.installation.prefix / _FOLDER / name
    routines = "|".join(map(fnmatch.translate, choice.routines))
    job = Job(
        name, device.target, home, choice.share, choice.seed, routines, lacking, bench.timeout
    )
    step = Step(f"running {title}'s tests", _run, (job,), fact="counts")
    kept = {k: v for k, v in bench.users_variables.items() if k == _FFT_CACHE}
    request = Request([step], bench.variables(device) | kept)
    (reply,) = ask_workers([request], bench.timeout * _TIMES_THE_TIMEOUT)
    if failure := reply.failure:
        fix = f"{reinstall(PACKAGE)}; if it persists, {DIAGNOSE}"
        return failed(check, bench, device, failure, fix if failure.id == "broken-suite" else None)
    (counts,) = reply.facts["counts"]
    others = counts.pop("others")
    ran, left_out = counts["ran"], sum(counts["left_out"].values())
    if failures := ran - counts["passed"]:
        shown = list(counts["failed"])[:_CASES_SHOWN]
        message = "\n  ".join([f"{device}: {failures} of {ran} cases failed, among them:", *shown])
        message += quoted(counts["failed"][shown[-1]].encode())
        details = counts | {"failed": list(counts["failed"])}
        return Result(check, "failed", "upstream-failed", message, DIAGNOSE, details)
    counts["failed"] = []
    if not ran:
        message = f"{device}: no case of {title}'s computed anything; {left_out} were left out."
        like = difflib.get_close_matches(",".join(choice.routines).lower(), others, cutoff=0)
        hint = f"give --routine a pattern for others, such as {', '.join(like)}" if like else None
        return Result(check, "skipped", "upstream-untested", message, hint, counts)
    message = (
        f"{device}: {counted(ran, 'case', 'cases')} of "
        f"{counted(counts['routines'], 'routine', 'routines')} passed; {left_out} were left out."
    )
    if unreached := list(counts["unreached"]):
        message += f" Not reached: {', '.join(abridged(unreached, _CASES_SHOWN))}."
    return Result(check, "passed", f"{CHECK}-ok", message, None, counts)
