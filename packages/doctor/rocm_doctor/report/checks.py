"""Which checks a command runs. Each is imported as it is needed, to keep `detect` quick."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from rocm_doctor.environment.detect import check_gpus
from rocm_doctor.environment.installation import Installation
from rocm_doctor.machine import failed_gpus
from rocm_doctor.machine.topology import read_gpus
from rocm_doctor.machinery import guarded
from rocm_doctor.results import Result, any_failed


def run_checks(
    command: str | None,
    modules: Sequence[str],
    installation: Installation,
    variables: Mapping[str, str],
    timeout: float,
) -> list[Result]:
    """With no command, every check."""
    gpus = read_gpus()
    if command == "detect" and not modules:
        return check_gpus(installation, gpus, variables)
    from rocm_doctor.environment.bindings import check_bindings
    from rocm_doctor.environment.kernel_files import check_files, check_parts
    from rocm_doctor.environment.linkage import check_linkage
    from rocm_doctor.selftest import coimport, runner
    from rocm_doctor.selftest.gpu_test import Bench
    from rocm_doctor.selftest.variables import check_overrides

    def wanted(check: str, run: Callable[[], Iterable[Result]]) -> list[Result]:
        return guarded(check, run) if command in (check, None) else []

    prefix, manifests = installation.prefix, list(installation.manifests.values())
    bench = Bench(installation, gpus, variables, timeout)
    results = list(installation.unreadable.values())
    results += wanted("linkage", lambda: check_linkage(installation, manifests))
    results += wanted("files", lambda: check_files(prefix, manifests) + check_parts(installation))
    damaged = any_failed(results)
    results += wanted("environment", lambda: _check_environment(installation, variables))
    results += wanted("bindings", lambda: check_bindings(prefix, variables, timeout))
    if command == runner.COMMAND:
        results += check_overrides(command, variables)
    # Unless asked for, damaged code is not run on a GPU: it would only fail again in vaguer words.
    if command or not damaged:
        results += wanted(runner.COMMAND, lambda: runner.check_all(bench))
    if modules:
        results += guarded(coimport.CHECK, lambda: coimport.check_imports(bench, modules))
    if command not in ("detect", None):
        return results
    # Only now, since the self-test may have cleared a GPU, or told of its failure afresh.
    told = [result.details.get("record") for result in results]
    found = check_gpus(installation, gpus, variables)
    return [r for r in found if r.id != failed_gpus.ID or r.details["record"] not in told] + results


def _check_environment(installation: Installation, variables: Mapping[str, str]) -> list[Result]:
    from rocm_doctor.environment import foreign
    from rocm_doctor.machine.folders import check_folders
    from rocm_doctor.selftest.libraries import known_tests

    leftovers = {
        name: why for test in known_tests().values() for name, why in test.leftovers.items()
    }
    message = "no other ROCm or leftover variable is in the way, and the folders are writable."
    return [
        *foreign.check_preloads(installation, variables),
        *foreign.check_library_path(installation, variables),
        *foreign.check_root_variables(installation, variables),
        *foreign.check_leftover_variables(variables, leftovers),
        *check_folders(variables),
    ] or [Result("environment", "passed", "environment-ok", message)]
