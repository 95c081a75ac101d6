"""The verify command: every check and the installed test suites, as one record of a machine."""

import datetime
import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from rocm_doctor.environment.installation import Installation
from rocm_doctor.machine.sysfs import read_text
from rocm_doctor.machine.topology import Gpu, read_gpus
from rocm_doctor.report.bug_report import report
from rocm_doctor.report.checks import run_checks
from rocm_doctor.results import Result, UsageError, any_failed, distinct, summary
from rocm_doctor.selftest import backend_tests
from rocm_doctor.selftest.gpu_test import Bench, Device, find_devices
from rocm_doctor.upstream import check as upstream

RECORD_FORMAT = 2


def verify(
    installation: Installation,
    variables: Mapping[str, str],
    timeout: float,
    max_size: int | None,
    choice: upstream.Choice,
) -> dict[str, Any]:
    """It tells its progress on stderr."""
    _require_tests(installation, choice)
    checks = [] if choice.is_narrow else run_checks(None, [], installation, variables, timeout)
    bench = Bench(installation, read_gpus(), variables, timeout)
    devices, reasons = find_devices(upstream.CHECK, bench, bench.gpus)
    checks = reasons if choice.is_narrow else checks
    _tell(*distinct(checks))
    tests: list[Result] = []
    for device in devices:
        for result in _run_tests(bench, device, checks, max_size, choice):
            tests.append(result)
            _tell(result)
    results = checks + tests
    if not choice.is_narrow:
        _tell(f"\n{summary(results)}")
    return {
        "record_format": RECORD_FORMAT,
        "date": datetime.date.today().isoformat(),
        "rocm": installation.rocm_version(),
        "driver": _driver(bench.gpus),
        "max_size": max_size,
        "upstream": choice._asdict() if upstream.PACKAGE in installation.manifests else None,
        "gpus": [_describe(device, bench.gpus, tests, any_failed(results)) for device in devices],
        **report(results, installation, variables),
    }


def _require_tests(installation: Installation, choice: upstream.Choice) -> None:
    installed = installation.manifests
    if upstream.PACKAGE in installed or (
        backend_tests.PACKAGE in installed and not choice.is_narrow
    ):
        return
    if "ggml-hip" in installed and not choice.is_narrow:
        cause = "verify runs ggml's backend tests, which are not installed."
        raise UsageError(cause, f"conda install {backend_tests.PACKAGE}")
    cause = "verify runs AMD's tests of the libraries, which are not installed."
    raise UsageError(cause, f"conda install {upstream.PACKAGE}")


def _run_tests(
    bench: Bench,
    device: Device,
    checks: Sequence[Result],
    max_size: int | None,
    choice: upstream.Choice,
) -> Iterator[Result]:
    installed, own = bench.installation.manifests, _of(device, checks)
    if backend_tests.PACKAGE in installed and not choice.is_narrow:
        is_sound = any(result.id == "backend-ok" for result in own)
        result = backend_tests.check_backend(bench, device, is_sound, max_size, choice.seed)
        yield result._replace(details={"device": device.index, **result.details})
    if upstream.PACKAGE in installed:
        is_sound = any(result.status == "passed" for result in own) and not any_failed(own)
        yield from upstream.check_suites(bench, device, is_sound or choice.is_narrow, choice)


def _of(device: Device, results: Sequence[Result]) -> list[Result]:
    return [result for result in results if result.details.get("device") == device.index]


def _describe(
    device: Device, gpus: Sequence[Gpu], tests: Sequence[Result], has_failures: bool
) -> dict[str, object]:
    # HIP calls many cards just "AMD Radeon Graphics".
    names = {gpu.name for gpu in gpus if gpu.target == device.target}
    return {
        "device": device.index,
        "card": (names.pop() if len(names) == 1 else None) or device.name,
        "hip_name": device.name,
        "target": device.target,
        "virtual": device.is_virtual,
        "passed": {result.status for result in _of(device, tests)} == {"passed"}
        and not has_failures,
    }


def _driver(gpus: Sequence[Gpu]) -> dict[str, object]:
    return {
        # Only AMD's own build of the module has a version; the kernel's has the kernel's.
        "amdgpu": read_text(Path("/sys/module/amdgpu/version")).strip() or None,
        "kfd_interface": next((gpu.properties.get("interface") for gpu in gpus), None),
    }


def _tell(*lines: object) -> None:
    for line in lines:
        print(line, file=sys.stderr, flush=True)
