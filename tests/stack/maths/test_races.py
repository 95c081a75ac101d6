"""rocSOLVER's routines whose own kernels have races, or need scaling. See docs/races.md."""

import json
import re
from pathlib import Path

import pytest

from user import bare, dispatches, on_virtual, scratch_copy

PROGRAMS = Path(__file__).parent / "programs"
ROUTINES = ["potrf", "getri", "sytf2", "sytrf", "lasyf", "stein", "syevj", "stedc"]
ORDERS = ["forward", "reverse", "seed:1"]


def solve(prefix, *arguments, options=(), program="races.py"):
    # One race is an endless loop.
    gpu = on_virtual(prefix, "gfx1100", "--max-instructions", 100_000_000, *options)
    return bare(*gpu, prefix / "bin/python", PROGRAMS / program, *arguments, check=False)


@pytest.fixture(scope="module")
def traces(tmp_path_factory):
    return tmp_path_factory.mktemp("traces")


@pytest.fixture(scope="module")
def outputs(maths, traces):
    options = {order: ("--wave-order", order, "--trace", traces / order) for order in ORDERS}
    return {order: solve(maths, "sdcz", options=options[order]).stdout for order in ORDERS}


def results(output, routine):
    """An error and a checksum for each precision."""
    found = [json.loads(line)[1:] for line in re.findall(rf'(?m)^\[".{routine}".*', output)]
    assert len(found) == 4, output
    return found


@pytest.mark.parametrize("routine", ROUTINES)
def test_a_routine_is_right_and_the_same_in_any_wave_order(outputs, routine):
    forward, *others = (results(output, routine) for output in outputs.values())
    assert all(error < 10 for error, _ in forward), forward
    assert others == [forward] * len(others)


@pytest.fixture(scope="module")
def scaled(maths):
    return solve(maths, "sdcz", program="scales.py").stdout


@pytest.mark.parametrize(
    "routine", ["syev", "sterf", "syevd", "syevdj", "syevdx", "syevx", "syevj", "gesvdj", "gesdd"]
)
def test_an_eigensolver_is_right_for_small_and_large_entries(scaled, routine):
    found = results(scaled, routine)
    assert all(error < 10 for error, _ in found), found


def test_those_cases_reach_every_mend(outputs, traces):
    launches = dispatches(traces / "forward")
    names = (re.match(r"_ZN9rocsolver6mended\d+([a-z0-9_]+)", each["kernel"]) for each in launches)
    assert {name[1] for name in names if name} == {
        *("potf2_kernel_small", "getri_kernel_small", "stein_kernel", "syevj_small_kernel"),
        "rescale",
        *(f"{r}_kernel_{side}" for r in ("sytf2", "sytrf", "lasyf") for side in ("upper", "lower")),
    }
    leaves = [each["workgroup"] for each in launches if "stedc_solve_kernel" in each["kernel"]]
    assert leaves == [[32, 1, 1]] * 4


def test_without_our_kernels_a_routine_fails_and_names_the_package(maths, tmp_path):
    with scratch_copy(maths, tmp_path / "env") as prefix:
        (prefix / "lib/hip-kernels/gfx1100/librocsolver_mends.pack").unlink()
        result = solve(prefix, "s", "potrf")
    assert result.returncode == 1
    assert "librocsolver_mends.pack is missing" in result.stdout
    assert "rocsolver-gfx1100" in result.stdout
    assert "spotrf_64 returned" in result.stdout


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        ("check()", "no longer has potf2_kernel_small"),
        (
            "register(0, 0, 0, b'_ZN9rocsolver6v33200L12stein_kernelIffPfEEvi')",
            "Nothing replaces rocSOLVER's kernel",
        ),
    ],
)
def test_a_rocsolver_with_other_kernels_stops_the_build(maths, call, cause):
    (library,) = maths.glob("lib/librocsolver_mends.so.?")
    code = f"import ctypes; ctypes.CDLL('{library}').rocsolver_mends_{call}"
    result = bare(maths / "bin/python", "-c", code, check=False)
    assert result.returncode == 1
    assert cause in result.stdout
    assert "Fix:" in result.stdout
