"""ggml's own tests of its operations, on a virtual gfx1100."""

import pytest

from rocm_doctor.backend_tests import OPERATIONS, count_cases
from user import bare, on_virtual

pytestmark = pytest.mark.full

# Of one case: its tensors' elements plus its floating-point operations.
MAX_SIZE = 10_000_000
WEIGHTS = ["f32", "f16", "q8_0", "q4_0", "q4_K", "q6_K"]
CASES = [("MUL_MAT", f"type_a={kind},") for kind in WEIGHTS]
CASES += [(operation, "") for operation in OPERATIONS if operation != "MUL_MAT"]


@pytest.mark.parametrize(("operation", "parameters"), CASES)
def test_every_case_up_to_the_size_matches_the_cpu(stack, operation, parameters):
    command = stack / "bin/test-backend-ops", "-b", "ROCm0", "-o", operation, "-p", parameters
    options = "--max-size", MAX_SIZE, "--output", "csv"
    done = bare(*on_virtual(stack, "gfx1100"), *command, *options, check=False, timeout=3600)
    tally = count_cases(done.stdout)
    print(operation, parameters, tally)
    assert (tally.failed, done.returncode) == ([], 0), done.stdout[-2000:]
    assert tally.passed >= 20
