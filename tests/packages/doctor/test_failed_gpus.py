"""A GPU that fails the self-test is remembered, for the kernel loader to refuse."""

import pytest

from packages.doctor.real_stack import (
    ONE_GPU,
    RECORDS,
    TWO_GPUS,
    aborting_library,
    assert_outcome,
    explanation,
    findings,
    remembered,
    replace_text,
    run,
)
from packages.doctor.tiny_stack import described
from rocm_doctor.results import Result
from rocm_doctor.selftest.gpu_test import Device
from rocm_doctor.selftest.verdicts import Verdict, remember

KERNELS, GGML_KERNELS = "rocblas-tensile-gfx1100", "ggml-hip-gfx1100"
FIRST, SECOND = "gfx1100-0000:03:00", "gfx1100-0000:04:00"
WRONG = f"{ONE_GPU} --fault wrong-result"
REAL = Device(0, "AMD Radeon RX 7900 XTX", "gfx1100", "0000:03:00.0")
VIRTUAL = Device(0, "Virtual gfx1100", "gfx1100", "0000:03:00.0")


def test_a_wrong_result_is_the_cause_until_that_gpu_passes(scratch_stack):
    vgpu = f"{TWO_GPUS} --fault wrong-result=1"
    assert_outcome(run(scratch_stack, "post-link", KERNELS, vgpu=vgpu), 1, "refuses that GPU")
    ((name, text),) = remembered(scratch_stack).items()
    cause, fix = text.splitlines()
    assert (name, "hipblasSgemm got" in cause, fix.startswith("Fix: ")) == (SECOND, True, True)
    second_alone = {"vgpu": f"{TWO_GPUS} --fault not-granted=0"}
    assert explanation(scratch_stack, **second_alone) == text
    assert explanation(scratch_stack, **second_alone, ROCM_STACK_RETEST="1") == ""
    assert_outcome(run(scratch_stack, "detect", **second_alone), 1, "[failed-self-test]")

    assert_outcome(run(scratch_stack, "post-link", KERNELS), 0, "matmul passed")
    assert list(remembered(scratch_stack)) == [SECOND]
    assert findings(scratch_stack, **second_alone) == []
    assert remembered(scratch_stack) == {}


def test_one_packages_pass_leaves_anothers_failure(scratch_stack):
    run(scratch_stack, "post-link", GGML_KERNELS, vgpu=WRONG)
    failure = remembered(scratch_stack)
    assert "ggml_mul_mat got" in failure[FIRST]
    assert_outcome(run(scratch_stack, "post-link", KERNELS), 0, "matmul passed")
    assert remembered(scratch_stack) == failure
    assert_outcome(run(scratch_stack, "post-link", GGML_KERNELS), 0, "backend passed")
    assert remembered(scratch_stack) == {}


def test_a_crash_is_remembered_and_told_once(scratch_stack):
    (finding,) = findings(scratch_stack, vgpu=f"{ONE_GPU} --fault crash")
    assert finding["id"] == "crash"
    assert "SIGSEGV" in remembered(scratch_stack)[FIRST]


def test_a_hang_is_remembered_unless_the_user_has_cut_the_time_out(scratch_stack):
    settings = scratch_stack / "lib/python3.11/site-packages/rocm_doctor/settings.py"
    replace_text(settings, "LONGEST_TIMEOUT = 60,", "LONGEST_TIMEOUT = 6,")
    vgpu = f"{ONE_GPU} --fault hang"
    assert_outcome(run(scratch_stack, "matmul", "--timeout", "5.5", vgpu=vgpu), 1, "[hang]")
    assert remembered(scratch_stack) == {}
    assert_outcome(run(scratch_stack, "matmul", vgpu=vgpu), 1, "[hang]")
    assert "no answer within 6 s" in remembered(scratch_stack)[FIRST]


def test_a_failure_that_a_variable_causes_names_it_and_is_not_remembered(scratch_stack, tmp_path):
    preload = aborting_library(
        tmp_path, "hipModuleLoad", "hipExtModuleLaunchKernel", "hipLaunchKernel"
    )
    process = run(scratch_stack, "matmul", LD_PRELOAD=preload)
    assert_outcome(process, 1, "while running hipblas", "[harmful-variable]", "unset LD_PRELOAD\n")
    assert remembered(scratch_stack) == {}


def test_a_harmless_variable_does_not_excuse_a_gpu(scratch_stack):
    process = run(scratch_stack, "post-link", KERNELS, vgpu=WRONG, ROCM_PATH="/opt/rocm")
    assert_outcome(process, 1, "[wrong-result]")
    assert list(remembered(scratch_stack)) == [FIRST]


def test_a_skip_forgets_nothing(scratch_stack):
    (scratch_stack / RECORDS).mkdir(parents=True)
    (scratch_stack / RECORDS / FIRST).write_text("It failed.\nFix: none\n")
    assert run(scratch_stack, "matmul", vgpu=f"{ONE_GPU} --fault memory-full").returncode == 77
    assert run(scratch_stack, "post-link", KERNELS, ROCM_STACK_SELFTEST="off").returncode == 0
    assert list(remembered(scratch_stack)) == [FIRST]


def verdict(status, device=REAL, package=KERNELS, message="it is wrong."):
    return Verdict(Result("matmul", status, "an-id", message, f"mend {message}"), device, package)


def record(prefix, *verdicts, forget_removed=False):
    installation = described({"rocblas": ["gfx1100"]})._replace(prefix=prefix)
    return remember(installation, verdicts, forget_removed)


def test_a_pass_leaves_the_environment_untouched(tmp_path):
    record(tmp_path, verdict("passed"))
    assert list(tmp_path.iterdir()) == []


def test_two_long_failures_are_cut_short_and_hold_no_path_of_the_prefix(tmp_path):
    message = f"{tmp_path}/lib/a.so " + "€\udcff\n" * 2000
    record(tmp_path, *(verdict("failed", VIRTUAL, p, message) for p in (KERNELS, GGML_KERNELS)))
    text = remembered(tmp_path)[FIRST]
    assert len(text.encode()) < 2000
    assert (text.count("\nFix: "), str(tmp_path) in text) == (2, False)


def test_a_virtual_gpu_does_not_clear_a_real_one_at_its_address(tmp_path):
    record(tmp_path, verdict("failed"))
    failure = remembered(tmp_path)
    for status in ("failed", "passed"):
        record(tmp_path, verdict(status, VIRTUAL))
        assert remembered(tmp_path) == failure != {}


def test_of_two_failures_a_pass_clears_only_its_own(tmp_path):
    record(tmp_path, verdict("failed"), verdict("failed", package=GGML_KERNELS))
    record(tmp_path, verdict("passed"))
    text = remembered(tmp_path)[FIRST]
    assert (KERNELS in text, GGML_KERNELS in text) == (False, True)


def test_one_partition_of_a_card_does_not_clear_another(tmp_path):
    record(tmp_path, verdict("failed"), verdict("passed"))
    assert list(remembered(tmp_path)) == [FIRST]


def test_the_failure_of_a_removed_package_is_forgotten(tmp_path):
    record(tmp_path, verdict("failed", package=GGML_KERNELS))
    record(tmp_path, verdict("passed"), forget_removed=True)
    assert remembered(tmp_path) == {}


@pytest.mark.parametrize(
    ("status", "kind", "words"),
    [
        ("failed", "failure-not-remembered", "still use"),
        ("passed", "failure-not-forgotten", "still refuse"),
    ],
)
def test_a_file_that_cannot_be_changed_is_reported(tmp_path, status, kind, words):
    (tmp_path / RECORDS / FIRST).mkdir(parents=True)  # It stops root too.
    result, trouble = record(tmp_path, verdict(status))
    assert result == verdict(status).result
    assert (trouble.id, words in trouble.message) == (kind, True)
