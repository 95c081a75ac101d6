"""Whose fault a failed self-test is, and remembering those that are the GPU's."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from rocm_doctor.environment.installation import Installation
from rocm_doctor.machine import failed_gpus
from rocm_doctor.results import EXIT_FINE, QUOTE, Result, any_failed, exit_code
from rocm_doctor.selftest.gpu_test import Bench, Device
from rocm_doctor.selftest.variables import suspects, without_suspects

CHECK = "record"
_CACHE = "AMD_COMGR_CACHE"
_OF_BAD_CODE = ("wrong-result", "crash", "runtime-error")
_REFUSED = "\n  This environment refuses that GPU until it passes rocm-doctor."


class Verdict(NamedTuple):
    result: Result
    # Only if the result is conclusive: this package's kernels pass, or fail, on this GPU.
    device: Device | None = None
    package: str = ""


def results_of(verdicts: Sequence[Verdict]) -> list[Result]:
    return [verdict.result for verdict in verdicts]


def cross_checked(bench: Bench, test: Callable[[Bench], list[Verdict]]) -> list[Verdict]:
    """A failure counts against the GPU only if the user's variables and cache are not its cause."""
    verdicts = _without_variables(bench, test)
    variables = bench.users_variables
    # comgr runs the copy of a code object that it has cached, and never checks it.
    if variables.get(_CACHE) == "0" or not any(v.result.id in _OF_BAD_CODE for v in verdicts):
        return verdicts
    uncached = test(bench._replace(users_variables={**variables, _CACHE: "0"}))
    # A GPU that fails only now and then must not pass for a damaged cache.
    if exit_code(results_of(uncached)) != EXIT_FINE or not any_failed(results_of(test(bench))):
        return verdicts
    fix = "delete the folder comgr in ~/.cache or XDG_CACHE_HOME, or that of AMD_COMGR_CACHE_DIR"
    return _blame(verdicts, "damaged-cache", "comgr's cache, so that is damaged", fix)


def _without_variables(bench: Bench, test: Callable[[Bench], list[Verdict]]) -> list[Verdict]:
    first, names = test(bench), suspects(bench.users_variables)
    if not names or not any_failed(results_of(first)):
        return first
    second = test(bench._replace(users_variables=without_suspects(bench.users_variables)))
    if exit_code(results_of(second)) != EXIT_FINE:
        return second
    return _blame(first, "harmful-variable", ", ".join(names), f"unset {' '.join(names)}")


def _blame(verdicts: Sequence[Verdict], kind: str, culprit: str, fix: str) -> list[Verdict]:
    """Each failure is then the culprit's, and counts against no GPU."""

    def blamed(result: Result) -> Verdict:
        message = f"{result.message}\n  The same test passes without {culprit}."
        return Verdict(result._replace(id=kind, message=message, fix=fix))

    return [blamed(v.result) if v.result.status == "failed" else v for v in verdicts]


def remember(
    installation: Installation, verdicts: Sequence[Verdict], forget_removed: bool = False
) -> list[Result]:
    """The results, with what became of each. A removed package can pass no more."""
    prefix, results, troubles = installation.prefix, results_of(verdicts), []
    # The partitions of one card share a file, so the failures are written last.
    for index in sorted(range(len(results)), key=lambda i: results[i].status == "failed"):
        result, device, package = verdicts[index]
        if not device:
            continue
        name, entry = failed_gpus.name_of(device.target, device.address), None
        if result.status == "failed":
            cause = result.message.removeprefix(f"{device}: ").partition(f"\n{QUOTE}")[0]
            cause, fix = (t.replace(f"{prefix}/", "") for t in (cause, str(result.fix)))
            entry = failed_gpus.entry(name, package, device.is_virtual, cause, fix)
        stays = installation.has if forget_removed else lambda _: True
        try:
            failed_gpus.update(prefix, name, package, device.is_virtual, entry, stays)
        except OSError as error:
            troubles.append(_trouble(prefix / failed_gpus.FOLDER / name, result, error))
            continue
        if entry:
            details = {**result.details, "record": name}
            results[index] = result._replace(message=result.message + _REFUSED, details=details)
    return results + troubles


def _trouble(file: Path, result: Result, error: OSError) -> Result:
    fix = "run rocm-doctor as a user who can write to the environment"
    if result.status == "failed":
        message = f"{file} cannot be written ({error.strerror}), so programs still use that GPU."
        return Result(CHECK, "warning", "failure-not-remembered", message, fix)
    message = f"{file} cannot be removed ({error.strerror}), so programs still refuse that GPU."
    return Result(CHECK, "failed", "failure-not-forgotten", message, fix)
