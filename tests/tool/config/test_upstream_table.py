"""The table of AMD's tests says what was recorded, and what was not. These runs are made up."""

import json
from dataclasses import replace

import pytest

from rocm_stack.config.derived.upstream_table import ORDERS, RUNS, upstream_table
from rocm_stack.config.variants import Variants
from rocm_stack.system.errors import UsageError
from user import ROOT

RUN = {"suite": "rocfft", "ran": 5, "passed": 5, "failed": [], "routines": 4, "unreached": {}}
RUN |= {"left_out": {"large": 1200, "no-kernels": 2, "unavailable": 1}}


def table(root, text):
    (root / "docs").mkdir()
    (root / RUNS).write_text(text)
    return upstream_table(replace(Variants.load(ROOT), root=root))


def test_equal_runs_share_a_row_and_a_failure_or_a_gap_is_named(tmp_path):
    runs = [RUN | {"target": gfx, "order": o} for gfx in ("gfx906", "gfx1100") for o in ORDERS]
    runs += [RUN | {"target": "gfx1031", "order": "reverse", "passed": 4, "failed": ["a.b"]}]
    text = table(tmp_path, "".join(f"{json.dumps(run)}\n" for run in runs))
    assert text.splitlines()[2:5] == [
        "| rocFFT | gfx906, gfx1100 | all three | 4 of 4 | 5 | 5 | 0 | 1,200 | 0 | 3 | 0 |",
        "| rocFFT | gfx1031 | reverse | 4 of 4 | 5 | 4 | 0 | 1,200 | 0 | 3 | 0 |",
        "",
    ]
    assert "**Failed**, of rocFFT on gfx1031, reverse: `a.b`." in text
    assert "**Not run** on gfx1031: rocFFT, in these orders: forward, seed:1." in text
    assert "**Not run** on gfx1201: every suite" in text
    assert "on gfx1100: rocBLAS, hipBLAS, hipBLASLt," in text
    assert "on gfx906: rocBLAS, hipBLAS, rocSOLVER," in text


@pytest.mark.parametrize("text", ["<<<<<<<\n", "[]\n", json.dumps(RUN)])
def test_a_damaged_file_is_named(tmp_path, text):
    with pytest.raises(UsageError, match="upstream-runs"):
        table(tmp_path, text)
