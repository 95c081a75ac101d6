"""ggml's own tests of its operations, on a virtual gfx1100."""

import subprocess

import pytest

from rocm_doctor.selftest.backend_tests import OPERATIONS, count_cases
from user import on_virtual

pytestmark = pytest.mark.full

# Of one case: its tensors' elements plus its floating-point operations.
MAX_SIZE = 10_000_000
WEIGHTS = ["f32", "f16", "q8_0", "q4_0", "q4_K", "q6_K"]
CASES = [("MUL_MAT", f"type_a={kind},") for kind in WEIGHTS]
CASES += [(operation, "") for operation in OPERATIONS if operation != "MUL_MAT"]


@pytest.mark.parametrize(("operation", "parameters"), CASES)
def test_every_case_up_to_the_size_matches_the_cpu(stack, operation, parameters):
    command = stack / "bin/test-backend-ops", "-b", "ROCm0", "-o", operation, "-p", parameters
    options = "--max-size", str(MAX_SIZE), "--output", "csv"
    # Not with stderr in its stdout, where a log line may cut a row in two.
    done = subprocess.run(
        [*on_virtual(stack, "gfx1100"), *command, *options], env={}, capture_output=True, text=True
    )
    tally = count_cases(done.stdout)
    print(operation, parameters, tally)
    assert (tally.failed, done.returncode) == ([], 0), done.stderr[-2000:]
    assert tally.passed >= 20
