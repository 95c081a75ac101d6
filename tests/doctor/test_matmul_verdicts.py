"""How each way of misbehaving is judged. test_real_stack.py runs the real libraries."""

from pathlib import Path

import pytest

from doctor.tiny_stack import compile_library, processes_with, write_manifest
from rocm_doctor.installation import read_installation
from rocm_doctor.matmul import check_matmul
from rocm_doctor.post_link import check_package, verdict
from rocm_doctor.results import exit_code
from rocm_doctor.topology import Denial, Gpu

CARD, INTEGRATED = Gpu(1, "gfx1100", None), Gpu(2, "gfx1036", None)
DENIED = Gpu(1, "gfx1100", Denial("/dev/kfd", "Permission denied", absent=False))
KERNELS = "rocblas-tensile-gfx1100"


@pytest.fixture(scope="module")
def installation(tmp_path_factory):
    prefix = tmp_path_factory.mktemp("fake")
    source = Path(__file__).with_name("fake_hip.c").read_text()
    libraries = ["lib/libamdhip64.so.99", "lib/libhipblas.so.99"]
    for library in libraries:
        compile_library(prefix / library, source)
    write_manifest(prefix, "runtime", libraries)
    write_manifest(prefix, KERNELS, gfx="gfx1100")
    return read_installation(prefix)


@pytest.mark.parametrize(
    ("fault", "kind", "code", "words"),
    [
        ("none", "matmul-ok", 0, "Fake (gfx1100, HIP device 0)"),
        ("transposed", "wrong-result", 1, "hipblasSgemm got"),
        ("nan", "wrong-result", 1, "1 of 480 values wrong (at row 23, column 19: nan"),
        ("idle-gemv", "wrong-result", 1, "0): hipblasSgemv got"),
        ("idle-hgemm", "wrong-result", 1, "0): hipblasHgemm got"),
        ("crash", "crash", 1, "(Aborted).\n  | last words"),
        ("exit", "crash", 1, "exit code 0"),
        ("status", "runtime-error", 1, "hipDeviceSynchronize returned status 719"),
        ("other-gpu", "runtime-error", 1, "HIP offered ['gfx1036']"),
        ("no-device", "gpu-not-found", 1, "HIP does not find it"),
        ("full", "memory-full", 77, "hipMalloc ran out of memory"),
    ],
)
def test_verdict(installation, fault, kind, code, words):
    (result,) = check_matmul(installation, [CARD], {"FAULT": fault}, 60)
    assert (result.id, exit_code([result])) == (kind, code)
    assert words in result.message


def test_a_hang_fails_and_leaves_no_process(installation, tmp_path):
    (result,) = check_matmul(installation, [CARD], {"FAULT": "hang", "MARK": str(tmp_path)}, 3)
    assert (result.status, result.id) == ("failed", "hang")
    assert "last words" in result.message
    assert processes_with(f"MARK={tmp_path}") == []


@pytest.mark.parametrize(
    ("gpus", "words"),
    [
        ([], "no AMD GPU"),
        ([DENIED], "/dev/kfd: Permission denied"),
        ([INTEGRATED], "Fix: conda install rocm-gfx1036"),
        ([Gpu(1, None, None)], "too old"),
    ],
)
def test_a_skip_says_why_and_fails_only_under_require(installation, gpus, words):
    results = check_package(installation, KERNELS, gpus, {"FAULT": "crash"}, 60)
    lines, code = verdict(KERNELS, results, "")
    assert code == 0
    assert "matmul skipped" in lines[0]
    assert words in lines[0]
    assert verdict(KERNELS, results, "require")[1] == 1


def test_require_is_met_beside_a_gpu_of_another_target(installation):
    results = check_package(installation, KERNELS, [INTEGRATED, CARD], {}, 60)
    assert [result.id for result in results] == ["matmul-ok"]
    assert verdict(KERNELS, results, "require")[1] == 0


def test_overrides_are_named_and_kept_from_the_test(installation):
    variables = {"HSA_OVERRIDE_GFX_VERSION": "10.3.0", "ROCBLAS_LAYER": "1"}
    warning, result = check_package(installation, KERNELS, [CARD], variables, 60)
    assert warning.fix == "unset HSA_OVERRIDE_GFX_VERSION ROCBLAS_LAYER"
    assert result.status == "passed"
