"""ggml's own tests of all its operations, on a target of each family."""

import re
import subprocess

import pytest

from matrix_cases import VARIANTS
from rocm_doctor.selftest.backend_tests import SEED_VARIABLE, count_cases, rows_of
from rocm_doctor.settings import DEFAULT_SEED
from rocm_stack.config.derived.operations_table import families
from rocm_stack.config.derived.virtual_runs import ORDERS, Counts
from stack.matrix.virtual_records import recorded
from user import on_virtual

pytestmark = pytest.mark.full

# Of one case: its tensors' elements plus its floating-point operations.
MAX_SIZE = 10_000_000
SEEDED = {SEED_VARIABLE: str(DEFAULT_SEED)}
MIXED_CACHE = r"type_K=(\w+),type_V=(?!\1,)"


@pytest.mark.parametrize(("rocm", "gfx"), families(VARIANTS).values())
@pytest.mark.parametrize("order", ORDERS)
def test_every_case_up_to_the_size_matches_the_cpu(whole, rocm, gfx, order):
    command = whole / "bin/test-backend-ops", "-b", "ROCm0", "--max-size", str(MAX_SIZE)
    under = on_virtual(whole, gfx, "--wave-order", order)
    with recorded(whole, "operations", rocm, gfx, order) as record:
        # Not with stderr in its stdout, where a log line may cut a row in two.
        done = subprocess.run(
            [*under, *command, "--output", "csv"], env=SEEDED, capture_output=True, text=True
        )
        tally, rows = count_cases(done.stdout), rows_of(done.stdout)
        ran = [row for row in rows if row["supported"] == "1"]
        names = {row["op_name"] for row in ran}
        record["counts"] = Counts(MAX_SIZE, len(names), **vars(tally))
        reasons = re.findall(r"^\[.*", done.stdout, re.MULTILINE)
        assert (tally.failed, done.returncode) == ([], 0), (reasons, done.stderr[-2000:])
        too_large = {row["op_name"] for row in rows if row["error_message"] == "left out"}
        assert names >= {*too_large, "MUL_MAT_ID", "SOLVE_TRI"}
        assert any(re.search(MIXED_CACHE, row["op_params"]) for row in ran)
