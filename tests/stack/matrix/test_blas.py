"""rocBLAS on every target and ROCm version, alone and beside another GPU."""

import pytest

from matrix_cases import VARIANTS, case, each_version
from stack.matrix.virtual_records import recorded
from user import ROOT, bare, dispatches, on_virtual

CHECK_BLAS = ROOT / "tests/packages/vgpu/programs/blas.py"
CHECK_REALS = CHECK_BLAS.with_name("blas_reals.py")
SGEMM, HGEMM, HALVES_SUMMED_IN_FLOATS, HALVES_INTO_FLOATS = range(4)  # In its list of GEMMs.
NOT_SUPPORTED = "status 7"
TARGETS = VARIANTS.targets.values()
# Large enough for any target to prefer a tuned kernel, if it has one.
LARGE_GEMMS = """
import ctypes, glob, sys
from ctypes import byref, c_float, c_size_t, c_void_p
hip, blas, rocblas = (
    ctypes.CDLL(*glob.glob(f"{sys.prefix}/lib/lib{name}.so.?"))
    for name in ("amdhip64", "hipblas", "rocblas")
)
for device in sys.argv[2:]:
    handle, matrix, one = c_void_p(), c_void_p(), byref(c_float(1))
    assert not hip.hipSetDevice(int(device))
    if sys.argv[1] == "preload":
        rocblas.rocblas_initialize()
    assert not hip.hipMalloc(byref(matrix), c_size_t(4 << 20))
    assert not blas.hipblasCreate(byref(handle))
    for gemm in blas.hipblasSgemm, blas.hipblasHgemm:
        assert not gemm(handle, 111, 111, *[1024] * 3, one, *[matrix, 1024] * 2, one, matrix, 1024)
    assert not hip.hipDeviceSynchronize()
"""
PAIRS = [
    ("gfx1100", "gfx1031"),
    ("gfx908", "gfx1030"),
    # One origin.
    ("gfx1031", "gfx1036"),
    ("gfx1030", "gfx1036"),
    # Two origins; and a target with no tuned kernels, which must not take another's.
    ("gfx1032", "gfx90c"),
    ("gfx1103", "gfx1031"),
    ("gfx900", "gfx1010"),
]


def assert_own_code(trace, gpus):
    for kernel in ("Cijk_", "gemv"):
        ran = {(d["device"], d["code_gfx"]) for d in dispatches(trace) if kernel in d["kernel"]}
        assert ran == set(enumerate(gpus))


def large_gemm_kernels(prefix, gpus, trace, loading="lazy", unused=0):
    """For each GPU, the kernels that it gets when they are used in this order."""
    under = on_virtual(prefix, ",".join(gpus), "--no-execute", "--trace", trace)
    used = range(unused, len(gpus))
    assert (
        "rocBLAS"
        not in bare(*under, prefix / "bin/python", "-c", LARGE_GEMMS, loading, *used).stdout
    )
    gemms = [d for d in dispatches(trace) if d["kernel"].startswith("Cijk_")]
    assert {(d["device"], d["code_gfx"]) for d in gemms} == {(i, gpus[i]) for i in used}
    return [[d["kernel"] for d in gemms if d["device"] == index] for index in used]


@pytest.mark.parametrize(("rocm", "gpus"), [c for t in TARGETS for c in each_version(t.name)])
def test_the_self_test_and_every_blas_case_are_exact(blas, rocm, gpus, trace):
    under = on_virtual(blas, *gpus, "--trace", trace)
    with recorded(blas, "blas", rocm, *gpus):
        report = bare(*under, blas / "bin/rocm-doctor").stdout
        assert "SGEMM, HGEMM and SGEMV match the CPU" in report
        assert_own_code(trace, gpus)
        bare(*under, blas / "bin/python", CHECK_BLAS, blas)
        assert_own_code(trace, gpus)


def multiply_wide(prefix, gpus, columns, *kinds):
    command = prefix / "bin/python", CHECK_BLAS, prefix, columns, *kinds
    return bare(*on_virtual(prefix, *gpus), *command, check=False)


@pytest.mark.parametrize(("rocm", "gpus"), [case("7.2", f"gfx{n}") for n in (1030, 1200, 1201)])
def test_a_product_too_wide_for_the_usual_kernel_is_exact_or_refused(blas, gpus):
    assert multiply_wide(blas, gpus, 2_200_000, HALVES_SUMMED_IN_FLOATS).returncode == 0
    # For this, Tensile has no larger tile. Only gfx12 needs one.
    done = multiply_wide(blas, gpus, 2_200_000, HALVES_INTO_FLOATS)
    assert done.returncode == 0 if gpus == ("gfx1030",) else NOT_SUPPORTED in done.stdout


@pytest.mark.full
@pytest.mark.parametrize(("rocm", "gpus"), [case("7.2", "gfx1201")])
def test_past_every_tile_rocblas_takes_its_own_kernels(blas, gpus):
    done = multiply_wide(blas, gpus, 8_400_000, SGEMM, HGEMM)
    assert (done.returncode, done.stdout) == (0, "")


@pytest.mark.parametrize(("rocm", "gpus"), each_version("gfx90a"))
@pytest.mark.parametrize(("setting", "mode"), [("0", "xnack-"), ("1", "xnack+")])
def test_each_xnack_mode_gets_its_own_code(blas, gpus, trace, setting, mode):
    under = on_virtual(blas, *gpus, "--trace", trace)
    bare(*under, blas / "bin/python", CHECK_BLAS, blas, env={"HSA_XNACK": setting})
    features = {name for d in dispatches(trace) for name in d["code_features"].split(":")}
    assert {name for name in features if name.startswith("xnack")} == {mode}


@pytest.mark.parametrize(
    ("rocm", "gpus"),
    [
        case(v, t.name, t.origins.get("rocblas_from"))
        for t in TARGETS
        if t.origins.get("rocblas_from")
        for v in t.rocm
    ],
)
def test_a_relabelled_target_gets_the_tuned_kernels_of_its_origin(blas, gpus, trace):
    (relabelled,), (origin,) = (large_gemm_kernels(blas, [gfx], trace) for gfx in gpus)
    assert relabelled == origin
    # Debian has only fallback kernels for some targets. The others' are named after their ISA.
    if any(blas.glob(f"lib/rocblas/*/library/*_Dijk_{gpus[1]}.co")):
        assert any(f"_ISA{gpus[1].removeprefix('gfx')}_" in kernel for kernel in relabelled)


@pytest.mark.parametrize(
    ("rocm", "gpus"),
    [c for pair in PAIRS for order in (pair, pair[::-1]) for c in each_version(*order)],
)
@pytest.mark.full_for("-(?!gfx1100-gfx1031|gfx1036-gfx1031|gfx1030-gfx908)gfx[0-9a-f]+-gfx")
def test_two_gpus_each_get_their_own_tuned_code_and_the_right_result(blas, gpus, trace):
    under = on_virtual(blas, ",".join(gpus), "--trace", trace)
    bare(*under, blas / "bin/python", CHECK_BLAS, blas)
    assert_own_code(trace, gpus)
    alone = [large_gemm_kernels(blas, [gfx], trace)[0] for gfx in gpus]
    assert large_gemm_kernels(blas, gpus, trace) == alone


@pytest.mark.parametrize(("rocm", "gpus"), each_version("gfx1031"))
@pytest.mark.parametrize("first", ["gfx1036", "gfx1100"])
@pytest.mark.parametrize("loading", ["lazy", "preload"])
def test_a_relabelled_target_works_behind_a_gpu_with_no_kernels(blas, gpus, trace, first, loading):
    behind = large_gemm_kernels(blas, [first, *gpus], trace, loading, unused=1)
    assert behind == large_gemm_kernels(blas, gpus, trace)


@pytest.mark.full
@pytest.mark.parametrize(
    ("rocm", "gpus"),
    [each for gfx in ("gfx1030", "gfx1031", "gfx1100", "gfx1201") for each in each_version(gfx)],
)
def test_random_reals_in_every_precision(blas, rocm, gpus):
    done = bare(*on_virtual(blas, *gpus), blas / "bin/python", "-B", CHECK_REALS, blas)
    assert "120 of 120 products are right" in done.stdout
