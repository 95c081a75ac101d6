"""A program that calls hipBLAS gets the right result, or an error that names the cause."""

import shutil

import pytest

from matrix_cases import each_version
from user import ROOT, bare, dispatches, on_virtual, run, scratch_copy

pytestmark = pytest.mark.parametrize(("rocm", "gpus"), each_version("gfx1100"))

ONE_GEMM = ROOT / "tests/stack/matrix/one_gemm.py"
RIGHT = "the GEMM is right"
TMPDIR_ERROR = "HIP cannot start: it needs a temporary folder"
DAMAGES = {
    "missing": None,
    "truncated": lambda content: content[:100],
    "flipped": lambda content: content[:-99] + bytes([content[-99] ^ 1]) + content[-98:],
}


def spoil(file, damage):
    content = file.read_bytes()
    file.unlink()
    if change := DAMAGES[damage]:
        file.write_bytes(change(content))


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
    assert gemm().stdout == f"{RIGHT}\n"


def test_two_gpus_of_one_target_work(gemm):
    assert_right(gemm("gfx1100,gfx1100"))


def test_a_gpu_with_no_kernels_gets_no_handle(gemm):
    assert_refused(
        gemm("gfx1031"), "Fix: conda install rocblas-tensile-gfx1031", "hipblasCreate returned"
    )


def test_rocblas_initialize_then_exits_and_does_not_abort(gemm):
    assert_refused(gemm("gfx1031", "--preload"), "Fix: conda install rocblas-tensile-gfx1031")


@pytest.mark.parametrize("chip", ["gfx1031", "gfx1103", "gfx1101"])
@pytest.mark.parametrize("variable", ["HSA_OVERRIDE_GFX_VERSION", "HSA_OVERRIDE_GFX_VERSION_1"])
@pytest.mark.full_for("6[.]4")
def test_no_kernel_runs_under_an_override_to_another_chips_code(gemm, trace, chip, variable):
    result = gemm(chip, **{variable: "11.0.0"})
    assert_refused(result, f"Fix: unset {variable}, and conda install rocblas-tensile-{chip}")
    assert dispatches(trace) == []


def test_an_override_spares_the_gpu_that_really_is_that_target(gemm):
    assert_right(gemm("gfx1100,gfx1036", HSA_OVERRIDE_GFX_VERSION="11.0.0"))


@pytest.mark.full_for("6[.]4")
def test_a_gpu_that_failed_its_self_test_is_refused_until_it_passes(gemm, blas):
    doctor = blas / "bin/rocm-doctor", "matmul"
    faulty = on_virtual(blas, "gfx1100,gfx1100", "--fault=wrong-result=0")
    assert bare(*faulty, *doctor, check=False).returncode == 1
    assert_refused(gemm("gfx1100,gfx1100"), "self-test", "hipblasCreate returned")
    assert_right(gemm("gfx1100,gfx1100", ROCR_VISIBLE_DEVICES="1"))
    bare(*on_virtual(blas, "gfx1100,gfx1100"), *doctor)
    assert_right(gemm("gfx1100,gfx1100"))


def test_a_gfx803_does_not_disable_the_other_gpu(gemm):
    assert_right(gemm("gfx1100,gfx803"))


def test_another_rocms_compiler_settings_do_no_harm(gemm, tmp_path):
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/clang.cfg").write_text("--an-option-of-another-version")
    names = "HIP_DEVICE_LIB_PATH", "LLVM_PATH", "ROCM_PATH", "HIP_PATH"
    assert_right(gemm(**dict.fromkeys(names, tmp_path)))


def test_a_leftover_tensile_path_is_named_and_ignored(gemm):
    result = gemm(ROCBLAS_TENSILE_LIBPATH="/opt/rocm/lib/rocblas/library")
    assert_right(result, "Fix: unset ROCBLAS_TENSILE_LIBPATH")


@pytest.mark.parametrize(
    ("pattern", "package"),
    [
        ("TensileLibrary_lazy_gfx1100.dat", "rocblas-tensile-gfx1100"),
        ("*_gfx1100.co", "rocblas-tensile-gfx1100"),
        ("*_gfx1100.hsaco", "rocblas-tensile-gfx1100"),
        ("*_fallback.dat", "rocblas-tensile-common"),
    ],
)
@pytest.mark.parametrize("damage", DAMAGES)
@pytest.mark.full_for("6[.]4")
def test_a_damaged_tensile_file_is_named(gemm, blas, pattern, package, damage):
    file = next(blas.glob(f"lib/rocblas/*/library/{pattern}"))
    spoil(file, damage)
    assert_refused(gemm(), file.name, f"Fix: conda install --force-reinstall {package}")


@pytest.mark.parametrize("name", ["libhipblas.so.?", "../lib/rocblas/../libhipblas.so.?"])
@pytest.mark.full_for("6[.]4")
def test_damage_is_seen_when_python_loads_the_library_by_name(gemm, blas, name):
    spoil(next(blas.glob("lib/rocblas/*/library/*_gfx1100.co")), "flipped")
    found = name.replace("?", next(blas.glob("lib/libhipblas.so.?")).name[-1])
    path = f"{blas}/bin/{found}" if "/" in found else found
    assert_refused(gemm("gfx1100", "--library", path), "--force-reinstall rocblas-tensile-gfx1100")


@pytest.mark.parametrize(
    ("file", "package"),
    [
        ("share/rocm-stack/manifests/rocblas-tensile-gfx1100.json", "rocblas-tensile-gfx1100"),
        ("share/rocm-stack/manifests/rocblas-tensile-common.json", "rocblas-tensile-common"),
        ("lib/hip-kernels/gfx1100/librocblas.pack", "rocblas-tensile-gfx1100"),
    ],
)
@pytest.mark.full_for("6[.]4")
def test_what_a_killed_install_left_out_is_named(gemm, blas, file, package):
    (blas / file).unlink()
    assert_refused(gemm(), f"{file} is missing", f"Fix: conda install --force-reinstall {package}")


@pytest.mark.parametrize("name", ["env [1]", "what? *", "back\\slash"])
@pytest.mark.full_for("6[.]4")
def test_no_sign_in_the_prefix_is_taken_for_a_pattern(blas, name):
    with scratch_copy(blas, blas.with_name(name)) as prefix:
        result = bare(*on_virtual(blas, "gfx1100"), prefix / "bin/python", ONE_GEMM)
    assert result.stdout == f"{RIGHT}\n"


@pytest.mark.parametrize("setting", ["exec <&-", "exec 2>&-", "trap '' CHLD", "ulimit -n 64"])
@pytest.mark.full_for("6[.]4")
def test_a_gemm_is_right_in_odd_surroundings(gemm, setting):
    assert_right(gemm(within=("/bin/bash", "-c", f'{setting}; exec "$@"', "-")))


def test_a_gemm_is_right_in_a_deleted_working_folder(gemm, tmp_path):
    leave = 'mkdir "$0" && cd "$0" && rmdir "$0" && exec "$@"'
    assert_right(gemm(within=("/bin/sh", "-c", leave, tmp_path / "gone")))


@pytest.mark.parametrize("devices", [",0", "0, ,1"])
def test_an_empty_entry_in_the_device_list_is_named(gemm, devices):
    result = gemm("gfx1100,gfx1100", ROCR_VISIBLE_DEVICES=devices)
    assert_refused(result, f"ROCR_VISIBLE_DEVICES={devices} has an empty entry")


@pytest.mark.parametrize("devices", ["0,", "0,,1"])
def test_an_empty_entry_that_the_runtime_never_reads_does_no_harm(gemm, devices):
    assert_right(gemm(ROCR_VISIBLE_DEVICES=devices))


# Nobody can create a file in /proc, not even root.
@pytest.mark.parametrize("folder", ["/proc/nothing", "/proc"])
def test_an_unusable_tmpdir_and_home_do_no_harm(gemm, folder):
    within = "/usr/bin/env", f"TMPDIR={folder}", f"HOME={folder}"
    assert_right(gemm(within=within, AMD_COMGR_CACHE="1"))


def test_with_no_writable_folder_at_all_tmpdir_is_named(gemm):
    unshare = shutil.which("unshare"), "--map-root-user", "--mount"
    if not unshare[0] or run(*unshare, "true", check=False).returncode:
        pytest.skip("this machine does not let us make a mount namespace")
    freeze = 'for f in /tmp /var/tmp /dev/shm; do mount -o rbind,ro $f $f; done; exec "$@"'
    within = *unshare, "/bin/sh", "-ec", freeze, "-", "/usr/bin/env", "TMPDIR=/proc"
    assert_refused(gemm(within=within), TMPDIR_ERROR, "TMPDIR (/proc)")
