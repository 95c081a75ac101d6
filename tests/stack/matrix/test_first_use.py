"""A program that calls hipBLAS gets the right result, or an error that names the cause."""

import shutil

import pytest

from matrix_cases import each_version
from user import ROOT, bare, dispatches, on_virtual, run

pytestmark = pytest.mark.parametrize(("rocm", "gpus"), each_version("gfx1100"))

ONE_GEMM = ROOT / "tests/stack/matrix/one_gemm.py"
RIGHT = "the GEMM is right"
TMPDIR_ERROR = "HIP cannot start: it needs a temporary folder"


@pytest.fixture
def gemm(blas, trace):
    def start(machine="gfx1100", *arguments, within=(), **variables):
        # With a warm cache, comgr needs no temporary folder.
        variables = {"AMD_COMGR_CACHE": "0", **variables}
        under = on_virtual(blas, machine, "--trace", trace)
        command = blas / "bin/python", ONE_GEMM, *arguments
        return bare(*under, *within, *command, env=variables, check=False)

    return start


def assert_right(result, *words):
    assert result.returncode == 0, result.stdout
    assert [word for word in (RIGHT, *words) if word not in result.stdout] == [], result.stdout


def assert_refused(result, *words):
    """The program ended by itself, and not by a signal."""
    assert result.returncode == 1, result.stdout
    assert [word for word in words if result.stdout.count(word) != 1] == [], result.stdout


def test_a_healthy_stack_says_nothing(gemm):
    assert gemm().stdout.startswith(RIGHT)


def test_a_gpu_with_no_kernels_gets_no_handle(gemm):
    assert_refused(gemm("gfx1031"), "Fix: conda install rocm-gfx1031", "hipblasCreate returned")


def test_rocblas_initialize_then_exits_and_does_not_abort(gemm):
    assert_refused(gemm("gfx1031", "--preload"), "Fix: conda install rocm-gfx1031")


def test_no_kernel_runs_under_an_override_across_generations(gemm, trace):
    result = gemm("gfx1031", HSA_OVERRIDE_GFX_VERSION="11.0.0")
    assert_refused(result, "Fix: unset HSA_OVERRIDE_GFX_VERSION, and conda install rocm-gfx1031")
    assert dispatches(trace) == []


def test_a_gfx803_does_not_disable_the_other_gpu(gemm):
    assert_right(gemm("gfx1100,gfx803"))


def test_a_leftover_tensile_path_is_named_and_ignored(gemm):
    result = gemm(ROCBLAS_TENSILE_LIBPATH="/opt/rocm/lib/rocblas/library")
    assert_right(result, "Fix: unset ROCBLAS_TENSILE_LIBPATH")


@pytest.mark.parametrize(
    ("pattern", "package"),
    [
        ("TensileLibrary_lazy_gfx1100.dat", "rocblas-tensile-gfx1100"),
        ("*_gfx1100.co", "rocblas-tensile-gfx1100"),
        ("*_fallback.dat", "rocblas-tensile-common"),
    ],
)
@pytest.mark.parametrize("kept", [None, 100], ids=["missing", "truncated"])
def test_a_damaged_tensile_file_is_named(gemm, blas, pattern, package, kept):
    file = next(blas.glob(f"lib/rocblas/*/library/{pattern}"))
    content = file.read_bytes()
    file.unlink()
    if kept:
        file.write_bytes(content[:kept])
    assert_refused(gemm(), file.name, f"Fix: conda install --force-reinstall {package}")


# Nobody can create a file in /proc, not even root.
@pytest.mark.parametrize("folder", ["/proc/nothing", "/proc"])
def test_an_unusable_tmpdir_and_home_do_no_harm(gemm, folder):
    within = "/usr/bin/env", f"TMPDIR={folder}", f"HOME={folder}"
    # With an option, comgr really compiles.
    assert_right(gemm(within=within, AMD_COMGR_CACHE="1", AMD_COMGR_DRIVER_OPTIONS_APPEND="-w"))


def test_with_no_writable_folder_at_all_tmpdir_is_named(gemm):
    unshare = shutil.which("unshare"), "--map-root-user", "--mount"
    if not unshare[0] or run(*unshare, "true", check=False).returncode:
        pytest.skip("this machine does not let us make a mount namespace")
    freeze = 'for f in /tmp /var/tmp /dev/shm; do mount -o rbind,ro $f $f; done; exec "$@"'
    within = *unshare, "/bin/sh", "-ec", freeze, "-", "/usr/bin/env", "TMPDIR=/proc"
    assert_refused(gemm(within=within), TMPDIR_ERROR, "TMPDIR (/proc)")
