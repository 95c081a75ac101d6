"""A prompt's GEMMs run on matrix cores where a chip has them."""

import re
from itertools import accumulate, product
from operator import mul

import pytest

from matrix_cases import VARIANTS
from rocm_doctor.selftest.backend_tests import count_cases
from stack.llm import kernels_run
from stack.maths.environments import environment, one_call
from stack.tokens import BATCHED_PROMPT, compare, requantised
from user import MICROMAMBA, ROOT, bare, on_virtual, run, scratch_copy

pytestmark = pytest.mark.full

WITH_MATRIX_CORES = [g for g in VARIANTS.targets if re.fullmatch(r"gfx(90[8a]|942|1[12]..)", g)]
REROUTED = "gfx908", "gfx942", "gfx1200", "gfx1201"
# Plain attention rounds its queries and keys to that, with either kind of weights.
IN_BFLOAT16 = 0.5, 0.15
# Prints the status of one hipblasLtMatmul of 3 by 3 halves, transposed, with that many columns.
ONE_PRODUCT = """
import sys
from ctypes import CDLL, byref, c_float, c_int, c_int64, c_size_t, c_void_p
hip, lt = (CDLL(f"{sys.prefix}/lib/lib{name}") for name in ("amdhip64.so.7", "hipblaslt.so.1"))
def made(function, *arguments):
    assert not function(byref(result := c_void_p()), *arguments)
    return result
def matrix(kind, columns):
    layout = made(lt.hipblasLtMatrixLayoutCreate, kind, *map(c_int64, (3, columns, 3)))
    return made(hip.hipMalloc, c_size_t(12 * columns)), layout
handle, product = made(lt.hipblasLtCreate), made(lt.hipblasLtMatmulDescCreate, 2, 0)
assert not lt.hipblasLtMatmulDescSetAttribute(product, 0, byref(c_int(112)), c_size_t(4))
a, b, c = matrix(2, 3), matrix(2, int(sys.argv[1])), matrix(0, int(sys.argv[1]))
terms = byref(c_float(1)), *a, *b, byref(c_float(0)), *c, *c
print("status", lt.hipblasLtMatmul(handle, product, *terms, None, None, c_size_t(0), None))
"""
on_rdna_4 = pytest.mark.parametrize(("rocm", "gfx"), [("7.2", "gfx1201")])


def gemms(trace):
    """The GPUs that ran Tensile's kernels with matrix instructions, and those that ran others."""
    ran = [d for d in kernels_run(trace) if d["kernel"].startswith("Cijk_A")]
    tuned = [d for d in ran if re.search(r"_MI\d", d["kernel"])]
    return {d["device"] for d in tuned}, {d["device"] for d in ran if d not in tuned}


def multiply_halves(prefix, gpus, trace, **variables):
    """Some of ggml's own cases, on each GPU. They must pass. Returns what was printed."""
    cases = "-o", "MUL_MAT", "-p", "type_a=f16,type_b=f16,m=16,n=16,k=4,", "--output", "csv"
    command = *on_virtual(prefix, gpus, "--trace", trace), prefix / "bin/test-backend-ops", *cases
    output = bare(*command, env=variables).stdout
    tally = count_cases(output)
    assert tally.passed > 10 and not tally.failed
    return output


@pytest.mark.parametrize(("rocm", "gfx"), [("7.2", gfx) for gfx in WITH_MATRIX_CORES])
def test_no_gemm_of_a_prompt_falls_back(whole, gfx, model, tmp_path, trace):
    under = on_virtual(whole, gfx, "--no-execute", "--trace", trace)
    once = "--n-prompt", 512, "--n-gen", 0, "--repetitions", 1, "--no-warmup"
    for kind, flash in product(["F16", "BF16", "Q4_K_M"], ["on", "off"]):
        with requantised(whole, model, kind, tmp_path / "model.gguf") as file:
            bare(*under, whole / "bin/llama-bench", "-m", file, "--flash-attn", flash, *once)
        tuned, fallen_back = gemms(trace)
        assert not fallen_back and (tuned or (kind, flash) == ("Q4_K_M", "on")), (kind, flash)


@pytest.mark.parametrize(("rocm", "gfx"), [("7.2", gfx) for gfx in REROUTED])
@pytest.mark.parametrize("kind", ["F16", "BF16"])
def test_rerouted_gemms_give_the_cpus_tokens(whole, gfx, model, tmp_path, kind):
    with requantised(whole, model, kind, tmp_path / "model.gguf") as file:
        result = compare(whole, gfx, file, tmp_path, prompt=BATCHED_PROMPT, count=1)
    result.assert_same(IN_BFLOAT16)
    kernels = result.ran("Cijk_A")
    assert kernels and all(kernel["matrix_multiply_adds"] for kernel in kernels)


@on_rdna_4
def test_without_hipblaslt_rocblas_gives_the_result(whole, gfx, tmp_path, trace):
    assert "matrix cores" not in multiply_halves(whole, gfx, trace)
    assert gemms(trace) == ({0}, set())
    assert "matrix cores" not in multiply_halves(whole, gfx, trace, ROCBLAS_USE_HIPBLASLT="0")
    assert gemms(trace) == (set(), {0})
    for lost, advice in {
        "lib/libhipblaslt.so.1": "--force-reinstall libhipblaslt",
        "lib/hipblaslt/*/*_HS_*.co": f"--force-reinstall hipblaslt-base-{gfx}",
    }.items():
        with scratch_copy(whole, tmp_path / "damaged") as damaged:
            next(damaged.glob(lost)).unlink()
            assert multiply_halves(damaged, gfx, trace).count(advice) == 1
        assert gemms(trace) == (set(), {0})


@on_rdna_4
def test_lost_kernels_are_named_by_llama_bench_and_the_doctor(whole, gfx, model, tmp_path):
    doctor = whole / "bin/rocm-doctor", "files"
    assert "removed" not in bare(*doctor).stdout
    (whole / "lib/libhipblaslt.so.1").unlink()
    with requantised(whole, model, "F16", tmp_path / "model.gguf") as file:
        bench = whole / "bin/llama-bench", "-m", file, "--n-prompt", 64, "--n-gen", 0
        output = bare(*on_virtual(whole, gfx, "--no-execute"), *bench).stdout
    assert output.count("will not use the matrix cores") == 1
    run(MICROMAMBA, "remove", "--yes", "--force", "--prefix", whole, f"hipblaslt-base-{gfx}")
    assert f"conda install hipblaslt-base-{gfx}" in bare(*doctor).stdout


def as_case(kind, columns, batch):
    """A line of test-backend-ops' --test-file: MUL_MAT of 3 by 3 weights with floats."""

    def source(kind, size, rows):
        steps = accumulate([3, rows, batch], mul, initial=size)
        return kind, 3, rows, batch, 1, *steps

    mul_mat, floats = 28, 0
    result = mul_mat, floats, 3, columns, batch, 1
    sources = *source(kind, 2, 3), *source(floats, 4, columns)
    return " ".join(map(str, [*result, 0, 2, *sources, "case\n"]))


@on_rdna_4
def test_more_workgroups_than_16_bits_count_give_the_cpus_result(whole, gfx, tmp_path, trace):
    halves, bfloat16, file = 1, 30, tmp_path / "cases"
    shapes = product([halves, bfloat16], [(17, 70_000), (1_100_000, 1), (20_000, 2)])
    file.write_text("".join(as_case(kind, *shape) for kind, shape in shapes))
    command = whole / "bin/test-backend-ops", "-b", "ROCm0", "--test-file", file, "--output", "csv"
    tally = count_cases(bare(*on_virtual(whole, gfx, "--trace", trace), *command).stdout)
    assert (tally.passed, tally.failed, gemms(trace)) == (6, [], ({0}, set()))


@on_rdna_4
def test_hipblaslt_itself_fails_on_too_many_columns(whole, gfx):
    python = *on_virtual(whole, gfx, "--no-execute"), whole / "bin/python", "-c", ONE_PRODUCT
    assert bare(*python, 16_384).stdout == "status 0\n"
    output = bare(*python, 20_000_000).stdout
    assert "Fix: split the work" in output and re.search("status [1-9]", output)


@pytest.mark.parametrize(("rocm", "gfx"), [("7.2", "gfx1200,gfx1201")])
def test_of_two_targets_only_the_first_gets_hipblaslt(whole, trace):
    multiply_halves(whole, "gfx1201,gfx1200,gfx1201", trace)
    assert gemms(trace) == ({0, 2}, {1})


@on_rdna_4
def test_any_other_product_names_the_rest_of_hipblaslt(whole, gfx):
    output = one_call(whole, gfx, "hipblaslt").stdout
    assert "ERROR hipblasLtMatmul" in output and f"conda install hipblaslt-{gfx}" in output


def test_cupy_reaches_the_matrix_cores_as_the_manual_shows(tmp_path, trace):
    prefix = environment(tmp_path, "7.2", "gfx1201", "cupy-gfx1201", "hipblaslt-gfx1201")
    python = *on_virtual(prefix, "gfx1201", "--trace", trace), prefix / "bin/python"
    home = {"HOME": str(tmp_path)}
    assert bare(*python, ROOT / "examples/hipblaslt_matmul.py", env=home).stdout.endswith("True\n")
    assert gemms(trace) == ({0}, set())
    bare(*python, "-c", "import cupy; a = cupy.ones((96, 96), 'e'); (a @ a).get()", env=home)
    assert gemms(trace) == (set(), {0})
