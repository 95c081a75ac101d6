"""The self-test that a package's link script runs. It judges that package alone."""

from collections.abc import Mapping, Sequence

from rocm_doctor.environment.installation import Installation, missing_manifest
from rocm_doctor.environment.kernel_files import check_files
from rocm_doctor.environment.linkage import check_linkage
from rocm_doctor.environment.manifest import Manifest
from rocm_doctor.report.installer_messages import installer_rolls_back
from rocm_doctor.results import (
    EXIT_FINE,
    EXIT_PROBLEM,
    EXIT_SKIPPED,
    Result,
    UsageError,
    any_failed,
    distinct,
    exit_code,
)

MODE_VARIABLE = "ROCM_STACK_SELFTEST"


def read_mode(variables: Mapping[str, str]) -> str:
    typed = variables.get(MODE_VARIABLE, "")
    if (mode := typed.strip().lower()) not in ("", "off", "warn", "require"):
        raise UsageError(
            f"{MODE_VARIABLE}={typed} is not off, warn or require.", f"unset {MODE_VARIABLE}"
        )
    return mode


def check_package(
    installation: Installation, package: str, variables: Mapping[str, str], timeout: float
) -> list[Result]:
    manifest = installation.manifests.get(package)
    if manifest is None:
        return [installation.unreadable.get(package) or missing_manifest(package)]
    results = check_linkage(installation, [manifest])
    if manifest.gfx is None or any_failed(results):
        return results + check_files(installation.prefix, [manifest])
    return results + _check_kernels(installation, manifest, variables, timeout)


def verdict(package: str, results: Sequence[Result], mode: str) -> tuple[list[str], int]:
    """The lines to show, and the link script's exit code."""
    lines = [f"{package}: {result}" for result in distinct(results)]
    if any_failed(results):
        if mode == "warn":
            return [*lines, f"{package}: continuing, because {MODE_VARIABLE}=warn."], EXIT_FINE
        return [*lines, f"{package}: to install anyway, set {MODE_VARIABLE}=warn."], EXIT_PROBLEM
    if mode == "require" and exit_code(results) == EXIT_SKIPPED:
        refusal = f"{package}: FAILED, because {MODE_VARIABLE}=require allows no skip."
        return [*lines, refusal], EXIT_PROBLEM
    return lines, EXIT_FINE


def _check_kernels(
    installation: Installation, manifest: Manifest, variables: Mapping[str, str], timeout: float
) -> list[Result]:
    # Most link scripts never get here, and need not wait for these.
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(1) as pool:
        # Listing the GPUs reads no kernel file, so it need not wait for their hashes.
        hashed = pool.submit(check_files, installation.prefix, [manifest])
        from rocm_doctor.environment.foreign import without_other_rocm
        from rocm_doctor.machine.topology import read_gpus
        from rocm_doctor.selftest import runner
        from rocm_doctor.selftest.gpu_test import Bench, find_devices_of
        from rocm_doctor.selftest.variables import check_overrides
        from rocm_doctor.selftest.verdicts import cross_checked, remember, results_of

        target = str(manifest.gfx)
        if not (known := runner.test_of(installation, manifest)):
            return [*hashed.result(), runner.untested(manifest)]
        kernels, test = known
        # Another package's damage does not concern a library that stands alone.
        alone = installation if test.follows else installation._replace(unreadable={})
        bench = Bench(alone, read_gpus(), without_other_rocm(installation, variables), timeout)
        devices, reasons = find_devices_of(test.check, bench, target)
    if any_failed(files := hashed.result()):
        return files
    results = files + check_overrides(test.check, variables) + reasons
    verdicts = cross_checked(bench, lambda bench: runner.run_test(bench, kernels, test, devices))
    tested = results + results_of(verdicts)
    # The kernels that failed will be gone, and the environment must be as it was.
    fails = verdict(manifest.package, tested, read_mode(variables))[1]
    if fails and installer_rolls_back(variables):
        return tested
    return results + remember(installation, verdicts)
