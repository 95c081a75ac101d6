"""What runs side by side, and the time that is left."""

import os
from pathlib import Path

import pytest

from rocm_stack.build.plan import Build
from rocm_stack.build.recipes import Package
from rocm_stack.build.schedule import Clock, Machine, next_build
from rocm_stack.system.process import Job

ROOMY, SMALL = Machine(2, 32 << 30), Machine(2, 4 << 30)


def build(name, *dependencies, minutes=0, rocm=""):
    recipe = {
        "requirements": {"build": ["ccache"] if minutes else []},
        "extra": {"compile_minutes": minutes},
    }
    package = Package(Path(), name, "1", {}, {}, (), frozenset(), recipe)
    return Build(package, rocm, rocm, dependencies)


BASE, OTHER = build("base"), build("other")
COMPILES = [build(name, minutes=10) for name in "abc"]


def test_quick_builds_start_first_and_a_compile_beside_them():
    user = build("user", BASE)
    assert next_build([COMPILES[0], user, BASE], [], ROOMY) is BASE
    assert next_build([COMPILES[0], user], [BASE], ROOMY) is COMPILES[0]
    assert next_build([user], [BASE], ROOMY) is None


def test_two_compiles_run_at_once_unless_they_would_share_a_folder():
    first, second, third = COMPILES
    assert next_build([second], [first], ROOMY) is second
    assert next_build([third], [first, second], ROOMY) is None
    assert next_build([build("a", minutes=10, rocm="6.4")], [first], ROOMY) is None


def test_with_little_memory_each_build_runs_alone():
    assert next_build(COMPILES, [], Machine(64, 4 << 30)) is COMPILES[0]
    assert next_build([OTHER, *COMPILES], [BASE], SMALL) is None


def test_more_cores_shorten_only_the_compile():
    assert ROOMY.seconds_for(COMPILES[0]) - ROOMY.seconds_for(BASE) == 300
    many = Machine(10, 32 << 30)
    assert many.seconds_for(COMPILES[0]) - many.seconds_for(BASE) == 60


def test_the_time_left_follows_the_pace_once_that_is_known():
    clock = Clock(COMPILES, ROOMY)
    assert clock.seconds_left(dict.fromkeys(COMPILES, 0)) == clock.total
    clock.started -= 1000
    assert clock.seconds_left({COMPILES[1]: 0.5, COMPILES[2]: 0}) == pytest.approx(1000, abs=60)


def test_a_compiles_progress_outlasts_pages_of_warnings(tmp_path):
    command = "sh", "-c", "echo '[3/4] Building'; yes warning | head -n 20000"
    log = tmp_path / "log"
    job = Job("Building", command, log, writes_to=tmp_path, environment=os.environ, lock=2)
    job.finish()
    assert job.share_done == 0.75
