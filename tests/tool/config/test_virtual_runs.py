"""The tables claim what was recorded, and nothing else. These runs are made up."""

from dataclasses import replace

import pytest

from matrix_cases import VARIANTS
from rocm_stack.config.derived.operations_table import operations_table
from rocm_stack.config.derived.support_table import support_table
from rocm_stack.config.derived.virtual_runs import RUNS, Counts, VirtualRun, parse_runs
from rocm_stack.system.errors import UsageError
from stack.matrix.virtual_records import recorded

BUILDS = {"ggml-hip-gfx1100": "1.0.0 rocm72_h0123456789_0"}
TOKENS = VirtualRun("tokens", "7.2", "gfx1100", "forward", True, "2026-01-01", BUILDS)
FORWARD = replace(TOKENS, test="operations", counts=Counts(10**7, 99, 5000, [], 7, 8))
REVERSE = replace(FORWARD, order="reverse")
FAILED = replace(REVERSE, passed=False, counts=Counts(10**7, 99, 4999, ["ADD(x)"], 7, 8))


def with_records(root, text):
    (root / "docs").mkdir(exist_ok=True)
    (root / RUNS).write_text(text)
    return replace(VARIANTS, root=root)


def rows_of(table, root, *runs):
    text = table(with_records(root, "".join(run.as_line() for run in runs)))
    return [line.strip("| ").split(" | ") for line in text.splitlines() if "| gfx1100 |" in line]


@pytest.mark.parametrize(
    ("runs", "newer", "older"),
    [
        ([], "no record", "no record"),
        ([TOKENS], "tokens", "no record"),
        ([replace(TOKENS, rocm="6.4")], "no record", "tokens"),
        ([replace(TOKENS, passed=False)], "**tokens failed**", "no record"),
        ([TOKENS, FORWARD], "tokens", "no record"),
        ([TOKENS, FORWARD, REVERSE], "tokens, operations", "no record"),
        ([FORWARD, FAILED], "**operations failed**", "no record"),
    ],
)
def test_the_table_of_targets(tmp_path, runs, newer, older):
    (row,) = rows_of(support_table, tmp_path, *runs)
    assert row[-3:-1] == [newer, older]


def test_the_table_of_operations(tmp_path):
    passed = ["10,000,000", "99", "5,000", "5,000", "0", "8", "7"]
    both = rows_of(operations_table, tmp_path, FORWARD, REVERSE)
    assert both == [["RDNA 3", "gfx1100", "7.2", "both", *passed]]
    _, failed = rows_of(operations_table, tmp_path, FORWARD, FAILED)
    assert failed[3:] == ["reverse", "10,000,000", "99", "5,000", "4,999", "1", "8", "7"]
    assert rows_of(operations_table, tmp_path, FORWARD)[1][3:] == ["reverse", "no record"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("<<<<<<<\n", "Invalid JSON"),
        (TOKENS.as_line().replace('"passed": true, ', ""), "passed: Field required"),
        (replace(TOKENS, order="Forward").as_line(), "order: Input should be 'forward' or"),
        (replace(TOKENS, target="gfx1101").as_line(), "names no build of ggml-hip-gfx1101"),
    ],
)
def test_a_damaged_file_is_named(tmp_path, text, cause):
    with pytest.raises(UsageError, match=f"virtual-runs.*{cause}"):
        support_table(with_records(tmp_path, text))


def test_a_failure_replaces_a_pass_only_when_recording(tmp_path, monkeypatch):
    file = with_records(tmp_path, TOKENS.as_line() + FORWARD.as_line()).root / RUNS
    for setting, passes in (("", [True, True]), ("1", [True, False])):
        monkeypatch.setenv("ROCM_STACK_RECORD", setting)
        with pytest.raises(ValueError), recorded(tmp_path, "tokens", "7.2", "gfx1100", file=file):
            raise ValueError
        assert [run.passed for run in parse_runs(file.read_text())] == passes
