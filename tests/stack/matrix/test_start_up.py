"""What a process is spared as it starts. comgr's cache shows whether comgr had to work."""

import pytest

from matrix_cases import case, each_version
from user import ROOT, bare, on_virtual

ONE_GEMM = ROOT / "tests/stack/matrix/one_gemm.py"
on_gfx1100 = pytest.mark.parametrize(("rocm", "gpus"), each_version("gfx1100"))


@pytest.fixture
def comgr_worked(blas, gpus, tmp_path):
    def gemm(**variables):
        cache = tmp_path / "comgr"
        variables |= {"AMD_COMGR_CACHE": "1", "AMD_COMGR_CACHE_DIR": str(cache)}
        under = on_virtual(blas, ",".join(gpus))
        output = bare(*under, blas / "bin/python", ONE_GEMM, env=variables).stdout
        assert "the GEMM is right" in output
        return any(cache.glob("llvmcache-*"))

    return gemm


@pytest.mark.parametrize(("rocm", "gpus"), [*each_version("gfx1100"), case("7.2", "gfx1031")])
def test_a_gemm_needs_no_compile_and_no_unbundling(comgr_worked):
    assert not comgr_worked()


@on_gfx1100
def test_a_damaged_recording_is_not_replayed(comgr_worked, blas):
    recording = blas / "lib/hip-kernels/gfx1100/copy-kernels.recording"
    content = bytearray(recording.read_bytes())
    content[-100] ^= 1
    recording.unlink()
    recording.write_bytes(content)
    assert comgr_worked()


@pytest.mark.parametrize(("rocm", "gpus"), [case("7.2", "gfx90a")])
def test_a_gpu_in_another_mode_gets_its_own_copy_kernels(comgr_worked):
    assert not comgr_worked()
    assert comgr_worked(HSA_XNACK="1")


@on_gfx1100
def test_options_for_comgr_reach_its_compiler(comgr_worked):
    assert comgr_worked(AMD_COMGR_DRIVER_OPTIONS_APPEND="-w")
