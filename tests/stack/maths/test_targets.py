"""Each library's self-test, on a virtual GPU of each target that has it."""

import json
import shutil

import pytest

from matrix_cases import VARIANTS
from rocm_doctor.selftest.libraries import known_tests
from stack.maths.environments import environment, extras_for, libraries_for, one_call
from user import bare, on_virtual, scratch_copy

pytestmark = pytest.mark.built
EVERY = [(rocm, gfx) for rocm in VARIANTS.rocm_versions for gfx in VARIANTS.targets_of(rocm)]


def outcomes(prefix, gfx, *options):
    doctor = prefix / "bin/rocm-doctor", "matmul", "--json"
    output = bare(*on_virtual(prefix, gfx, *options), *doctor, check=False).stdout
    return {result["check"]: result["status"] for result in json.loads(output)["results"]}


def assert_each_passes_and_can_fail(prefix, gfx, libraries):
    tests = {row.kernels.package: known_tests()[row.self_test] for row in libraries}
    assert outcomes(prefix, gfx) == {test.check: "passed" for test in tests.values()}
    # By its link script, since the doctor leaves out a library that builds on one that has failed.
    for package, test in tests.items():
        script = prefix / "bin/rocm-doctor", "post-link", f"{package}-{gfx}"
        failure = bare(*on_virtual(prefix, gfx, "--fault", "wrong-result"), *script, check=False)
        assert failure.returncode == 1 and f"{test.check} FAILED" in failure.stdout


@pytest.mark.full_for(r"^(?!7.2-gfx1100$)")
@pytest.mark.parametrize(("rocm", "gfx"), EVERY)
def test_every_library_passes_and_a_wrong_result_fails_it(tmp_path, rocm, gfx):
    prefix = environment(tmp_path, rocm, gfx, f"rocm-libs-{gfx}", *extras_for(rocm, gfx))
    assert_each_passes_and_can_fail(prefix, gfx, libraries_for(rocm, gfx))
    assert not [*prefix.glob("lib/libggml*")]
    shutil.rmtree(tmp_path)


@pytest.mark.full
def test_relabelled_code_is_chosen_by_its_origins_name(tmp_path):
    """rocPRIM's kernels for any other name are empty, and rocSPARSE's self-test sorts with one."""
    prefix = environment(tmp_path, "7.2", "gfx1031", "rocsparse-gfx1031")
    assert outcomes(prefix, "gfx1031") == {"sparse": "passed"}
    shutil.rmtree(tmp_path)


@pytest.mark.full
def test_8_bit_floats_are_a_package_of_their_own(tmp_path):
    prefix, rows = (
        environment(tmp_path, "7.2", "gfx1201", "hipblaslt-fp8-gfx1201"),
        VARIANTS.libraries,
    )
    assert_each_passes_and_can_fail(prefix, "gfx1201", [rows["hipblaslt"], rows["hipblaslt-fp8"]])
    assert outcomes(prefix, "gfx1201")["matmul-fp8"] == "passed"
    with scratch_copy(prefix, tmp_path / "without") as without:
        for file in (*without.glob("lib/hipblaslt/*/*_[BF]8*"), *without.glob("share/*/*/*-fp8-*")):
            file.unlink()
        assert one_call(without, "gfx1201", "hipblaslt").stdout == "FAULTS []\n"
        output = one_call(without, "gfx1201", "hipblaslt_fp8", "hipblaslt").stdout
    assert "ERROR hipblasLtMatmul" in output and "conda install hipblaslt-fp8-gfx1201" in output
    shutil.rmtree(tmp_path)
