"""Which checks a command runs. Each is imported as it is needed, to keep `detect` quick."""

from collections.abc import Mapping, Sequence

from rocm_doctor.installation import Installation
from rocm_doctor.results import Result, any_failed
from rocm_doctor.topology import read_gpus


def run_checks(
    command: str | None,
    modules: Sequence[str],
    installation: Installation,
    variables: Mapping[str, str],
    timeout: float,
) -> list[Result]:
    """With no command, every check."""
    from rocm_doctor.detect import check_gpus

    gpus = read_gpus()
    results = check_gpus(installation, gpus, variables) if command in ("detect", None) else []
    if command == "detect" and not modules:
        return results

    from rocm_doctor import bindings, coimport, foreign, matmul
    from rocm_doctor.folders import check_folders
    from rocm_doctor.gpu_test import Bench
    from rocm_doctor.kernel_files import check_files
    from rocm_doctor.linkage import check_linkage

    manifests, bench = (
        installation.manifests.values(),
        Bench(installation, gpus, variables, timeout),
    )
    files = list(installation.unreadable.values())
    if command in ("linkage", None):
        files += check_linkage(installation, list(manifests))
    if command in ("files", None):
        files += check_files(installation.prefix, list(manifests))
    results += files
    if command in ("environment", None):
        message = "no other ROCm or leftover variable is in the way, and the folders are writable."
        results += [
            *foreign.check_preloads(installation, variables),
            *foreign.check_library_path(installation, variables),
            *foreign.check_root_variables(installation, variables),
            *foreign.check_tensile_variables(variables),
            *check_folders(variables),
        ] or [Result("environment", "passed", "environment-ok", message)]
    if command in ("bindings", None):
        results += bindings.check_bindings(installation.prefix, variables, timeout)
    if command == "matmul":
        results += matmul.check_overrides(matmul.MATMUL, variables)
    # Damaged code is not run on a GPU, where it would only fail again in vaguer words.
    if command == "matmul" or (command is None and not any_failed(files)):
        results += matmul.check_all(bench)
    if modules:
        results += coimport.check_imports(bench, modules)
    return results
