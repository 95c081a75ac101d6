"""The verify command: every check and the backend tests, as one record of a machine."""

import datetime
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from rocm_doctor.environment.installation import Installation
from rocm_doctor.machine.sysfs import read_text
from rocm_doctor.machine.topology import Gpu, read_gpus
from rocm_doctor.report.bug_report import report
from rocm_doctor.report.checks import run_checks
from rocm_doctor.results import Result, any_failed, distinct, summary
from rocm_doctor.selftest import backend_tests
from rocm_doctor.selftest.gpu_test import Bench, Device, find_devices

RECORD_FORMAT = 1


def verify(
    installation: Installation, variables: Mapping[str, str], timeout: float, max_size: int | None
) -> dict[str, Any]:
    """It tells its progress on stderr."""
    backend_tests.require(installation)
    results = run_checks(None, [], installation, variables, timeout)
    _tell(*distinct(results))
    bench = Bench(installation, read_gpus(), variables, timeout)
    devices, _ = find_devices(backend_tests.CHECK, bench, bench.gpus)
    for device in devices:
        is_sound = _has(results, device, "backend-ok")
        results.append(backend_tests.check_backend(bench, device, is_sound, max_size))
        _tell(results[-1])
    _tell(f"\n{summary(results)}")
    return {
        "record_format": RECORD_FORMAT,
        "date": datetime.date.today().isoformat(),
        "rocm": installation.rocm_version(),
        "driver": _driver(bench.gpus),
        "max_size": max_size,
        "gpus": [_describe(device, bench.gpus, results) for device in devices],
        **report(results, installation, variables),
    }


def _has(results: Sequence[Result], device: Device, outcome: str) -> bool:
    return any(r.id == outcome and r.details.get("device") == device.index for r in results)


def _describe(device: Device, gpus: Sequence[Gpu], results: Sequence[Result]) -> dict[str, object]:
    # HIP calls many cards just "AMD Radeon Graphics".
    names = {gpu.name for gpu in gpus if gpu.target == device.target}
    return {
        "device": device.index,
        "card": (names.pop() if len(names) == 1 else None) or device.name,
        "hip_name": device.name,
        "target": device.target,
        "virtual": device.is_virtual,
        "passed": _has(results, device, "backend-tests-ok") and not any_failed(results),
    }


def _driver(gpus: Sequence[Gpu]) -> dict[str, object]:
    return {
        # Only AMD's own build of the module has a version; the kernel's has the kernel's.
        "amdgpu": read_text(Path("/sys/module/amdgpu/version")).strip() or None,
        "kfd_interface": next((gpu.properties.get("interface") for gpu in gpus), None),
    }


def _tell(*lines: object) -> None:
    print(*lines, sep="\n", file=sys.stderr, flush=True)
