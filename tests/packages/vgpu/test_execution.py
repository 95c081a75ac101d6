"""Executed kernels against results worked out on the CPU."""

import re
from functools import cache
from pathlib import Path

import pytest

# One target for each instruction set. gfx9 has only 64-lane waves.
GENERATIONS = {
    "-mwavefrontsize64": ["gfx900", "gfx90a", "gfx942", "gfx1030", "gfx1100", "gfx1201"],
    "-mno-wavefrontsize64": ["gfx1010", "gfx1030", "gfx1100", "gfx1151", "gfx1201"],
}
FAMILIES = ["gfx1030", "gfx1100", "gfx1201"]
WITH_MATRIX_CORES = ["gfx908", "gfx90a", "gfx942", "gfx1100", "gfx1201"]
WITH_FLOAT8 = ["gfx942", "gfx1201"]
BLAS = Path(__file__).parent / "programs/blas.py"
SQUARE_GEMM = """
import sys
from ctypes import CDLL, byref, c_float, c_size_t, c_void_p
blas, handle, data = CDLL(f"{sys.prefix}/lib/libhipblas.so"), c_void_p(), c_void_p()
one = c_float(1.9)  # Its low half is no zero either, as a half.
assert not blas.hipblasCreate(byref(handle)) and not blas.hipMalloc(byref(data), c_size_t(1 << 20))
terms = byref(one), data, 256, data, 256, byref(one), c_void_p(data.value + (1 << 19)), 256
assert not blas[f"hipblas{sys.argv[1]}"](handle, 111, 111, 256, 256, 256, *terms)
assert not blas.hipDeviceSynchronize()
"""


def assert_all_right(run):
    assert re.fullmatch(r"0 of \d{3,} results are wrong\n", run.out), run.out + run.err


@pytest.fixture(scope="module")
def oracle(compile_hip):
    # The first two leave the compilers no freedom in the results.
    flags = "-ffp-contract=off", "-fwrapv", "-fno-strict-aliasing"
    flags += "-Xarch_device", "-mllvm=-amdgpu-atomic-optimizer-strategy=DPP"
    return cache(lambda program, waves: compile_hip(program, GENERATIONS[waves], waves, *flags))


@pytest.fixture(scope="module")
def matrices(compile_hip):
    return compile_hip("matrices", WITH_MATRIX_CORES)


@pytest.mark.parametrize(
    ("waves", "gfx"), [(waves, gfx) for waves, targets in GENERATIONS.items() for gfx in targets]
)
@pytest.mark.parametrize("program", ["instructions", "lanes", "memory"])
def test_compiled_cxx_gives_the_same_bits_as_on_the_cpu(vgpu, oracle, program, waves, gfx):
    assert_all_right(vgpu(f"--gfx {gfx}", oracle(program, waves)))


@pytest.mark.full
@pytest.mark.parametrize("gfx", FAMILIES)
def test_unoptimised_code_keeps_everything_in_scratch_memory(vgpu, compile_hip, gfx):
    assert_all_right(vgpu(f"--gfx {gfx}", compile_hip("memory", [gfx], "-O0")))


@pytest.mark.parametrize("gfx", FAMILIES)
def test_a_stack_overflow_stops_the_run(vgpu, oracle, gfx):
    run = vgpu(f"--gfx {gfx}", oracle("memory", "-mno-wavefrontsize64"), "1024")
    assert run.code == 70
    assert re.search(r"kernel \w*private_memory.*bytes of scratch memory: `\w+_store_", run.err)


@pytest.mark.parametrize("gfx", WITH_MATRIX_CORES)
def test_matrix_instructions_are_exact(vgpu, matrices, gfx):
    assert_all_right(vgpu(f"--gfx {gfx}", matrices))


@pytest.mark.parametrize("gfx", WITH_FLOAT8)
def test_8_bit_floats_are_converted_as_hip_does_on_the_cpu(vgpu, compile_hip, gfx):
    assert_all_right(vgpu(f"--gfx {gfx}", compile_hip("float8", WITH_FLOAT8)))


def test_loads_from_a_buffer_give_zeros_beyond_its_end(vgpu, compile_hip):
    assert_all_right(vgpu("--gfx gfx90a", compile_hip("buffers", ["gfx90a"])))


def test_sines_of_doubles_of_any_size_are_right(vgpu, compile_hip):
    assert_all_right(vgpu("--gfx gfx1100", compile_hip("angles", ["gfx1100"])))


def test_hipblas_is_exact(vgpu, stack):
    run = vgpu("--gfx gfx1100", stack / "bin/python", BLAS, stack)
    assert run.code == 0, run.err
    executed = " ".join(line["kernel"] for line in run.trace if line["instructions"])
    for kernel in ("Cijk_", "rocblas_gemvn", "rocblas_gemvt", "rocblas_sscal", "copyBuffer"):
        assert kernel in executed


@pytest.mark.parametrize("kind", ["vector", "matrix"])
def test_the_trace_counts_a_gemms_multiply_adds(vgpu, stack, kind):
    """Of floats, which RDNA has no matrix instruction for, and of halves."""
    gemm = {"vector": "Sgemm", "matrix": "Hgemm"}[kind]
    run = vgpu("--gfx gfx1100", stack / "bin/python", "-c", SQUARE_GEMM, gemm)
    (line,) = [line for line in run.trace if line["kernel"].startswith("Cijk_")]
    counts = {key: line[f"{key}_multiply_adds"] for key in ("vector", "matrix")}
    assert counts.pop(kind) == pytest.approx(256**3, rel=0.01) and sum(counts.values()) < 256**2 * 4


def test_hipblas_computes_nothing_unless_kernels_are_executed(vgpu, stack):
    run = vgpu("--gfx gfx1100 --no-execute", stack / "bin/python", BLAS, stack)
    assert run.code == 1
    for case in ("Sgemm'", "Hgemm", "GemmEx", "SgemmBatched", "StridedBatched", "gemv", "scal"):
        assert re.search(f"wrong on GPU 0: .*{case}", run.err)
