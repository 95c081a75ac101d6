"""Whose fault a failed self-test is, and remembering those that are the GPU's."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from rocm_doctor.environment.installation import Installation
from rocm_doctor.machine import failed_gpus
from rocm_doctor.machine.failed_gpus import Entries
from rocm_doctor.results import EXIT_FINE, QUOTE, Result, any_failed, exit_code
from rocm_doctor.selftest.gpu_test import Bench, Device
from rocm_doctor.selftest.variables import suspects, without_suspects

CHECK = "record"


class Verdict(NamedTuple):
    result: Result
    # Only if the result is conclusive: this package's kernels pass, or fail, on this GPU.
    device: Device | None = None
    package: str = ""


def results_of(verdicts: Sequence[Verdict]) -> list[Result]:
    return [verdict.result for verdict in verdicts]


def cross_checked(bench: Bench, test: Callable[[Bench], list[Verdict]]) -> list[Verdict]:
    """A failure counts against the GPU only if it happens without the user's variables too."""
    first, names = test(bench), suspects(bench.users_variables)
    if not names or not any_failed(results_of(first)):
        return first
    second = test(bench._replace(users_variables=without_suspects(bench.users_variables)))
    if exit_code(results_of(second)) != EXIT_FINE:
        return second
    return [Verdict(_blame(v.result, names)) if v.result.status == "failed" else v for v in first]


def _blame(result: Result, names: Sequence[str]) -> Result:
    message = f"{result.message}\n  The same test passes without {', '.join(names)}."
    return result._replace(id="harmful-variable", message=message, fix=f"unset {' '.join(names)}")


def remember(
    installation: Installation, verdicts: Sequence[Verdict], forget_removed: bool = False
) -> list[Result]:
    """The results, with what became of each. A removed package can pass no more."""
    # The partitions of one card share a file, so the failures are written last.
    conclusive = sorted((v for v in verdicts if v.device), key=_has_failed)
    results, troubles = {}, []
    for verdict in conclusive:
        assert verdict.device
        name = failed_gpus.name_of(verdict.device.target, verdict.device.address)
        change = partial(_changed, installation, name, verdict, forget_removed)
        try:
            failed_gpus.update(installation.prefix, name, change)
        except OSError as error:
            troubles.append(_trouble(installation, name, verdict, error))
        else:
            if _has_failed(verdict):
                results[verdict] = _remembered(verdict.result, name)
    return [results.get(verdict, verdict.result) for verdict in verdicts] + troubles


def _has_failed(verdict: Verdict) -> bool:
    return verdict.result.status == "failed"


def _changed(
    installation: Installation,
    name: str,
    verdict: Verdict,
    forget_removed: bool,
    entries: Entries,
) -> Entries:
    result, device, package = verdict
    # A virtual GPU may have a real one's address, and says nothing about that one.
    virtual = device is not None and device.is_virtual
    removed = [other for other in entries if forget_removed and not installation.has(other)]
    kept = {
        other: entry
        for other, entry in entries.items()
        if other not in (package, *removed) or (virtual and not entry.virtual)
    }
    if not _has_failed(verdict) or package in kept:
        return kept
    cause = result.message.removeprefix(f"{device}: ").partition(f"\n{QUOTE}")[0]
    cause, fix = (t.replace(f"{installation.prefix}/", "") for t in (cause, str(result.fix)))
    return kept | {package: failed_gpus.entry(name, package, virtual, cause, fix)}


def _remembered(result: Result, name: str) -> Result:
    message = f"{result.message}\n  This environment refuses that GPU until it passes rocm-doctor."
    return result._replace(message=message, details={**result.details, "record": name})


def _trouble(installation: Installation, name: str, verdict: Verdict, error: OSError) -> Result:
    file = installation.prefix / failed_gpus.FOLDER / name
    fix = "run rocm-doctor as a user who can write to the environment"
    if _has_failed(verdict):
        message = f"{file} cannot be written ({error.strerror}), so programs still use that GPU."
        return Result(CHECK, "warning", "failure-not-remembered", message, fix)
    message = f"{file} cannot be removed ({error.strerror}), so programs still refuse that GPU."
    return Result(CHECK, "failed", "failure-not-forgotten", message, fix)
