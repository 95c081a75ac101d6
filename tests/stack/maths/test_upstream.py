"""AMD's own tests of each library, through rocm-doctor verify on virtual GPUs."""

import shutil

import pytest

from rocm_doctor.upstream.suites import SUITES
from rocm_stack.config.derived.upstream_table import ORDERS, TARGETS, suites_of
from rocm_stack.config.variants import Variants
from stack.maths.environments import extras_for
from stack.maths.upstream_runs import run_share, verify
from user import LAUNCHER, ROOT, micromamba_create, run, scratch_copy

FEW = {
    "rocblas": "axpy,gemm,trsm",
    "hipblas": "dot,gemm,getrf_batched",
    "hipblaslt": "matmul,matmul_relu",
    "rocsolver": "potrf,getri,syevj",
    "hipsolver": "potrf,gesv,csrlsvchol",
    "rocsparse": "csrmv,csrsv,csrgemm",
    "hipsparse": "csrmv,spmm_csr",
    "rocfft": "complex_forward_1d",
    "hipfft": "real_forward_1d",
    "rocrand": "int_parity_test,generator_404",
    "hiprand": "hiprand_generate_uniform_test",
}


def few(prefix, suite, **options):
    chosen = "--suite", suite, "--routine", FEW[suite], "--share", "1"
    code, record = verify(prefix, "gfx1100", *chosen, **options)
    (result,) = record["results"]
    return code, result


@pytest.mark.parametrize("suite", SUITES)
def test_a_few_cases_of_each_suite_pass(maths, suite):
    code, result = few(maths, suite)
    assert (code, result["id"]) == (0, "upstream-tests-ok"), result["message"]
    counts = result["details"]
    assert counts["passed"] == counts["ran"] >= counts["routines"] == len(FEW[suite].split(","))


def test_a_routine_that_is_not_there_gets_the_names_of_those_like_it(maths):
    code, record = verify(maths, "gfx1100", "--suite", "hipsolver", "--routine", "dpotrf")
    assert code == 77 and "such as potrf, " in record["results"][0]["fix"]


# The tests of the random numbers' wrappers check only a mean.
@pytest.mark.parametrize("suite", [name for name in SUITES if name != "hiprand"])
@pytest.mark.full_for("^(?!hipsolver$)")
def test_a_gpu_that_computes_wrongly_fails_them(maths, suite):
    code, result = few(maths, suite, vgpu=("--fault", "wrong-result"))
    assert (code, result["id"]) == (1, "upstream-failed")
    assert result["details"]["failed"][0] in result["message"]


def test_with_no_ggml_verify_checks_everything_and_runs_the_suites_that_have_kernels(
    maths, tmp_path
):
    with scratch_copy(maths, tmp_path / "env") as prefix:
        for manifest in prefix.glob("share/rocm-stack/manifests/*-gfx1100.json"):
            if manifest.stem != "rocrand-gfx1100":
                manifest.unlink()
        for pack in prefix.glob("lib/hip-kernels/gfx1100/*.pack"):
            if pack.stem != "librocrand":
                pack.unlink()
        for program in prefix.glob("libexec/rocm/*rand/test_*"):
            if not program.name.endswith("_cpp_wrapper"):
                program.unlink()
                program.symlink_to("/bin/true")
        _, record = verify(prefix, "gfx1100", "--share", "1")
        tested = {
            r["details"]["suite"]: r["id"] for r in record["results"] if "suite" in r["details"]
        }
        assert tested == dict.fromkeys(("rocrand", "hiprand"), "upstream-tests-ok")
        assert "linkage-ok" in [result["id"] for result in record["results"]]

        code, record = verify(prefix, "gfx1100", "--suite", "hipfft")
        assert (code, record["gpus"][0]["passed"]) == (77, False)
        assert record["results"][0]["fix"] == "conda install rocfft-gfx1100"


@pytest.fixture(scope="module")
def families(tmp_path_factory, channel):
    """Every library with the kernels of each target in the table."""
    folder = tmp_path_factory.mktemp("families")
    extras = (
        name for target in TARGETS for name in extras_for(Variants.load(ROOT).default_rocm, target)
    )
    specs = "rocm-upstream-tests", "rocm-vgpu", *extras
    run(
        LAUNCHER, "build", "--gfx", ",".join(TARGETS), "rocm-libs", *specs, cwd=folder, timeout=None
    )
    libraries = [f"rocm-libs-{target}" for target in TARGETS]
    micromamba_create(folder / "env", folder / "channel", *specs, *libraries)
    yield folder / "env"
    shutil.rmtree(folder)


@pytest.fixture(scope="module")
def caches(tmp_path_factory):
    return tmp_path_factory.mktemp("caches")


@pytest.mark.full
@pytest.mark.parametrize("order", ORDERS)
@pytest.mark.parametrize(
    ("target", "suite"),
    [(target, suite) for target in TARGETS for suite in suites_of(Variants.load(ROOT), target)],
)
def test_the_share_of_each_suite_passes_in_any_wave_order(families, caches, target, suite, order):
    result = run_share(families, suite, target, order, caches)
    assert result["id"] == "upstream-tests-ok", result["message"]
