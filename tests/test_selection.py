"""The plugin that chooses among these tests, on a suite of its own."""

import os
import sys

import pytest

from user import ROOT, run

SUITE = """
import os, pytest

@pytest.fixture
def channel(): pass

@pytest.fixture
def stack(channel): pass

@pytest.fixture
def breaks_after():
    yield
    assert "MENDED" in os.environ

def test_built(stack): pass

@pytest.mark.parametrize("gpus", ["gfx90a", "gfx906-gfx1100", "gfx1100"])
def test_target(gpus): pass

def test_fails(): assert "MENDED" in os.environ

def test_skips(): "MENDED" in os.environ or pytest.skip("no reason")

def test_leaves_a_mess(breaks_after): pass
"""


@pytest.fixture
def passing(tmp_path):
    (tmp_path / "test_suite.py").write_text(SUITE)

    def names(*options, **variables):
        command = sys.executable, "-m", "pytest", "-p", "selection", "-rp", *options
        variables = os.environ | variables | {"PYTHONPATH": str(ROOT / "tests")}
        lines = run(*command, cwd=tmp_path, env=variables, check=False).stdout.splitlines()
        return {line.partition("::test_")[2] for line in lines if line.startswith("PASSED")}

    return names


def test_a_marker_follows_from_the_fixtures(passing):
    assert passing("-m", "built") == {"built"}


def test_a_target_keeps_its_own_cases_and_those_that_name_none(passing):
    expected = {"built", "leaves_a_mess", "target[gfx906-gfx1100]"}
    assert passing("--gfx=gfx906,gfx900") == expected


def test_a_resumed_run_repeats_all_that_did_not_pass(passing, tmp_path):
    (tmp_path / "passed").touch()
    assert "built" in passing("--passed=passed")
    assert passing("--passed=passed", MENDED="1") == {"fails", "skips", "leaves_a_mess"}
    assert passing("--passed=passed", MENDED="1") == set()
