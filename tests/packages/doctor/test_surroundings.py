"""Another ROCm, leftover variables and unusable folders around a real environment."""

import pytest

from packages.doctor.real_stack import (
    aborting_library,
    assert_outcome,
    copy_of_hip,
    explanation,
    findings,
    remembered,
    results,
    run,
)


def test_another_rocm_on_the_library_path_is_named_and_ours_still_works(stack, tmp_path):
    other = copy_of_hip(stack, tmp_path / "opt/rocm/lib").parent
    path = f"{stack}/lib:/no/such/folder:{other}:{other}/"
    process = run(stack, LD_LIBRARY_PATH=path)
    summary = "1 warning (rocm-on-library-path). 1 GPU passed"
    assert_outcome(process, 0, f"(HIP) in {other}.", "do not look there", summary)


def test_a_preload_with_our_soname_is_said_to_replace_ours(stack, tmp_path):
    other = copy_of_hip(stack, tmp_path)
    both = f"HIP: {other} instead of {stack}/lib/{other.name}"
    assert_outcome(run(stack, "environment", LD_PRELOAD=other), 0, "[rocm-replaced]", both)
    assert_outcome(run(stack, "explain", LD_PRELOAD=other), 0, both, "out of LD_PRELOAD")


def test_a_preload_of_another_version_is_said_to_sit_beside_ours(stack, tmp_path):
    other = copy_of_hip(stack, tmp_path, "libamdhip64.so.99")
    variables = {"LD_PRELOAD": other.name, "LD_LIBRARY_PATH": tmp_path}
    assert_outcome(run(stack, "environment", **variables), 0, "[second-rocm]", f"{other} beside")
    assert explanation(stack, **variables) == ""


def test_a_link_script_tests_our_hip_and_not_a_preloaded_one(stack, tmp_path):
    other = copy_of_hip(stack, tmp_path)
    log = tmp_path / "log"
    variables = {"LD_PRELOAD": other, "LD_DEBUG": "files", "LD_DEBUG_OUTPUT": log}
    process = run(stack, "post-link", "rocblas-tensile-gfx1100", **variables)
    assert_outcome(process, 0, "matmul passed")
    logs = [file.read_text() for file in tmp_path.glob("log.*")]
    (with_blas,) = (text for text in logs if "libhipblas" in text and "librocblas" in text)
    assert str(other) not in with_blas


def test_variables_that_point_at_this_environment_are_no_finding(stack, tmp_path):
    (tmp_path / "link").symlink_to(stack)
    (hip,) = (tmp_path / "link").glob("lib/libamdhip64.so.?")
    variables = {"ROCM_PATH": tmp_path / "link", "HIP_PATH": "", "LD_LIBRARY_PATH": hip.parent}
    assert findings(stack, "environment", LD_PRELOAD=hip, **variables) == []


def test_leftover_paths_are_named_and_the_self_test_passes(stack, tmp_path):
    names = "ROCM_PATH", "HIP_PATH", "ROCBLAS_TENSILE_LIBPATH", "HIPBLASLT_TENSILE_LIBPATH"
    copy_of_hip(stack, tmp_path / "lib")
    process = run(stack, **dict.fromkeys(names, tmp_path))
    fixes = "Fix: unset ROCM_PATH HIP_PATH\n", "Fix: unset ROCBLAS_TENSILE_LIBPATH\n"
    summary = "3 warnings (other-rocm-path, tensile-variable). 1 GPU passed"
    assert_outcome(process, 0, *(f"{name}={tmp_path}" for name in names), *fixes, summary)


def test_another_rocms_compiler_and_tools_are_named_and_fail_no_install(stack, tmp_path):
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/clang.cfg").write_text("--an-option-of-another-version")
    variables = {
        "HIP_DEVICE_LIB_PATH": "/opt/removed/amdgcn/bitcode",
        "LLVM_PATH": tmp_path,
        "HSA_TOOLS_LIB": aborting_library(tmp_path, "OnLoad"),
    }
    report = findings(stack, "environment", **variables)
    assert [finding["id"] for finding in report] == ["other-device-libs", "other-llvm", "hsa-tools"]
    assert [finding["fix"] for finding in report] == [f"unset {name}" for name in variables]
    process = run(stack, "post-link", "rocblas-tensile-gfx1100", **variables)
    assert_outcome(process, 0, "matmul passed")


def test_a_leftover_retest_variable_is_named(stack):
    (finding,) = findings(stack, "environment", ROCM_STACK_RETEST="1")
    assert (finding["id"], finding["fix"]) == ("retest-set", "unset ROCM_STACK_RETEST")


# Nobody can create a file in /proc, not even root.
@pytest.mark.parametrize(
    ("variable", "folder", "kind", "words"),
    [
        ("TMPDIR", "/proc/nothing", "tmpdir-unusable", "TMPDIR=/proc/nothing does not exist"),
        ("TMP", "/proc", "tmpdir-unusable", "TMP=/proc cannot be written to"),
        ("TMPDIR", "/dev/null", "tmpdir-unusable", "(Not a directory)"),
        ("HOME", "/proc/nobody", "cache-unusable", "does not exist"),
        ("HOME", "/proc", "cache-unusable", "cannot be written to"),
        ("XDG_CACHE_HOME", "/proc/a/b", "cache-unusable", "XDG_CACHE_HOME=/proc/a/b cannot be"),
    ],
)
def test_an_unusable_folder_is_named(stack, tmp_path, variable, folder, kind, words):
    variables = {"AMD_COMGR_CACHE": "1", "HOME": tmp_path, variable: folder}
    (finding,) = findings(stack, "environment", vgpu=None, **variables)
    assert finding["id"] == kind
    assert words in finding["message"]


def test_the_self_test_passes_with_no_temporary_folder_and_a_read_only_home(stack):
    report = results(stack, "matmul", AMD_COMGR_CACHE="1", HOME="/proc", TMPDIR="/proc/nothing")
    assert report[0]["id"] == "matmul-ok", report


def test_a_damaged_comgr_cache_is_named_and_no_gpu_is_refused(scratch_stack, tmp_path):
    variables = {"AMD_COMGR_CACHE": "1", "AMD_COMGR_CACHE_DIR": tmp_path / "comgr"}
    assert_outcome(run(scratch_stack, "matmul", **variables), 0)
    largest = max(tmp_path.glob("comgr/llvmcache-*"), key=lambda file: file.stat().st_size)
    largest.write_bytes(largest.read_bytes()[:4096].ljust(largest.stat().st_size, b"\0"))
    assert_outcome(run(scratch_stack, "matmul", **variables), 1, "[damaged-cache]")
    assert remembered(scratch_stack) == {}


@pytest.mark.parametrize(
    ("file", "package"),
    [("lib/libamdhip.so.7", "hip-runtime-amd"), ("lib/rocr/pci-ids", "rocr-runtime")],
)
def test_a_missing_file_that_nothing_links_to_is_named(scratch_stack, file, package):
    (scratch_stack / file).unlink()
    assert_outcome(run(scratch_stack), 1, file, package)
