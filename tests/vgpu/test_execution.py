"""Executed kernels against results worked out on the CPU."""

import re
from pathlib import Path

import pytest

TARGETS = ["gfx1100", "gfx1030"]
BLAS = Path(__file__).parent / "programs/blas.py"


@pytest.fixture(scope="module", params=["-mno-wavefrontsize64", "-mwavefrontsize64"])
def oracle(request, compile_hip):
    # These two flags leave the compilers no freedom in the results.
    return compile_hip("instructions", TARGETS, request.param, "-ffp-contract=off", "-fwrapv")


@pytest.mark.parametrize("gfx", TARGETS)
def test_compiled_cxx_gives_the_same_bits_as_on_the_cpu(vgpu, oracle, gfx):
    run = vgpu(f"--gfx {gfx}", oracle)
    assert re.fullmatch(r"0 of \d{6} results are wrong\n", run.out), run.out + run.err


def test_hipblas_is_exact(vgpu, stack):
    run = vgpu("--gfx gfx1100", stack / "bin/python", BLAS, stack)
    assert run.code == 0, run.err
    executed = " ".join(line["kernel"] for line in run.trace if line["instructions"])
    for kernel in ("Cijk_", "rocblas_gemvn", "rocblas_gemvt", "rocblas_sscal", "copyBuffer"):
        assert kernel in executed


def test_hipblas_computes_nothing_unless_kernels_are_executed(vgpu, stack):
    run = vgpu("--gfx gfx1100 --no-execute", stack / "bin/python", BLAS, stack)
    assert "AssertionError: ('gemm'" in run.err
