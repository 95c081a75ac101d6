"""Machines on which Debian's runtime dies. Ours works, or says why not."""

import pytest

from matrix_cases import case, each_version
from user import ROOT, bare, on_virtual

ONE_GEMM = ROOT / "tests/stack/matrix/one_gemm.py"
RIGHT = "the GEMM is right\n"
on_gfx1100 = pytest.mark.parametrize(("rocm", "gpus"), each_version("gfx1100"))
COUNT = """
import ctypes as c, glob, sys
hip, count = c.CDLL(*glob.glob(f"{sys.prefix}/lib/libamdhip64.so.?")), c.c_int()
hip.hipGetDeviceCount(c.byref(count))
print(count.value, "GPUs")
"""
# Every family that amdgpu reports for a chip from gfx900 on, with one target of it.
FAMILIES = {
    141: "gfx900",
    142: "gfx90c",
    143: "gfx1030",
    144: "gfx1033",
    145: "gfx1100",
    146: "gfx1035",
    148: "gfx1103",
    149: "gfx1036",
    150: "gfx1150",
    151: "gfx1036",
    152: "gfx1201",
}


def python(prefix, machine, *options, script=ONE_GEMM, **variables):
    command = prefix / "bin/python", *([script] if script == ONE_GEMM else ["-c", script])
    return bare(*on_virtual(prefix, machine, *options), *command, env=variables, check=False)


@on_gfx1100
@pytest.mark.parametrize("revision", [0, 1, 15])
def test_the_runtime_starts_with_every_family_at_once(blas, revision):
    nodes = [f"--node={i}:family={f},revision={revision}" for i, f in enumerate(FAMILIES)]
    result = python(blas, ",".join(FAMILIES.values()), *nodes, script=COUNT)
    assert result.stdout == f"{len(FAMILIES)} GPUs\n"


@pytest.mark.parametrize(("rocm", "gpus"), each_version("gfx1036"))
def test_mendocino_computes(blas):
    result = python(blas, "gfx1036", "--node=family=151,revision=0,device_id=0x1506")
    assert result.stdout == RIGHT


@pytest.mark.parametrize(("rocm", "gpus"), each_version("gfx90c"))
@pytest.mark.parametrize("device_id", ["0x15e7", "0x1636", "0x1638", "0x164c"])
def test_renoir_computes_where_the_driver_calls_it_gfx902(blas, device_id):
    result = python(blas, "gfx90c", f"--node=gfx_target_version=90002,device_id={device_id}")
    assert result.stdout == RIGHT


@pytest.mark.parametrize(("rocm", "gpus"), each_version("gfx1030"))
def test_the_runtimes_pci_id_counts_over_the_drivers_target(blas):
    assert python(blas, "gfx1030", "--node=gfx_target_version=100301").stdout == RIGHT


@on_gfx1100
def test_a_driver_too_old_to_name_the_target_is_named(blas):
    result = python(blas, "gfx1100", "--fault=old-kernel")
    assert result.returncode == 1, result.stdout
    assert "PCI id 744c: the amdgpu driver is too old" in result.stdout
    assert "OVERRIDE" not in result.stdout


@pytest.mark.parametrize(("rocm", "gpus"), each_version("gfx1030"))
def test_such_a_driver_still_serves_the_gpus_that_the_runtime_knows(blas):
    result = python(blas, "gfx1100,gfx1030", "--fault=old-kernel")
    assert result.stdout.count("too old") == 1
    assert result.stdout.endswith(RIGHT)


@pytest.mark.parametrize(("rocm", "gpus"), [case("7.2", "gfx1100")])
def test_wsl_with_dxg_detection_is_named(blas):
    result = python(blas, "gfx1100", "--fault=wsl", script=COUNT, HSA_ENABLE_DXG_DETECTION="1")
    assert result.returncode == 0, result.stdout
    assert "this is WSL2" in result.stdout
    assert result.stdout.endswith("0 GPUs\n")


@on_gfx1100
def test_a_stream_on_a_full_gpu_is_an_error(blas):
    script = COUNT + "print('status', hip.hipStreamCreate(c.byref(c.c_void_p())))"
    result = python(blas, "gfx1100", "--fault=memory-full", script=script)
    assert result.returncode == 0, result.stdout
    assert result.stdout.count("GPU 0, which is out of memory") == 1
    assert "status 2\n" in result.stdout


@on_gfx1100
def test_the_default_stream_on_a_full_gpu_ends_the_program_with_the_cause(blas):
    copy = "hip.hipMemcpyAsync(c.byref(count), c.byref(c.c_int()), c.c_size_t(4), 0, None)"
    result = python(blas, "gfx1100", "--fault=memory-full", script=COUNT + copy)
    assert result.returncode == 1, result.stdout
    assert "Virtual gfx1100, which is out of memory" in result.stdout
