"""A user's own C program on ggml is guarded, with no line of its own for that."""

import os
from pathlib import Path

import pytest

from user import bare, on_virtual, run

WARNING = "warning: No GPU is usable, so this program runs on the CPU.\n"
REQUIRE = {"ROCM_STACK_REQUIRE_GPU": "1"}
WAYS = "best", "by-type", "first"


@pytest.fixture(scope="module")
def own(stack, tmp_path_factory):
    program, source = (
        tmp_path_factory.mktemp("own") / "own",
        Path(__file__).parent / "programs/own.c",
    )
    flags = "-Wall", "-Wextra", "-Werror", f"-I{stack}/include", "-include", "ggml-guard.h"
    libraries = f"-L{stack}/lib", f"-Wl,-rpath,{stack}/lib", "-lggml", "-lggml-base"
    run(os.environ.get("CC", "cc"), *flags, source, *libraries, "-o", program)

    def start(machine, *arguments, **options):
        gfx, *faults = machine.split()
        under = on_virtual(stack, gfx, *(f"--fault={fault}" for fault in faults))
        return bare(*under, program, *arguments, **options)

    return start


@pytest.mark.parametrize("way", WAYS)
def test_with_a_gpu_it_hears_nothing(own, way):
    output = own("gfx1100", way, env=REQUIRE).stdout
    assert "RESULT 64 on ROCm0" in output and "Fix" not in output


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize(
    ("machine", "cause"),
    [
        ("gfx1031", "Fix: conda install rocm-gfx1031"),
        ("gfx1100 no-access", "/dev/kfd: Permission denied"),
        ("gfx1100 memory-full", "Its memory is full"),
    ],
)
def test_with_no_usable_gpu_it_is_warned_once_with_the_cause(own, way, machine, cause):
    _, warning = own(machine, way).stdout.split(WARNING)
    assert cause in warning and "RESULT 64 on CPU" in warning


@pytest.mark.parametrize("way", WAYS)
def test_it_gets_no_backend_if_a_gpu_is_required(own, way):
    output = own("gfx1031", way, env=REQUIRE, check=False).stdout
    assert "error: No GPU is usable, and ROCM_STACK_REQUIRE_GPU" in output
    assert output.endswith("NO BACKEND\n")


def test_naming_the_cpu_is_a_choice(own):
    output = own("gfx1100 no-gpu", "named", env=REQUIRE).stdout
    assert "RESULT 64 on CPU" in output and "Fix" not in output


def test_a_graph_on_a_crowded_gpu_fails_with_a_status_and_the_cause(own):
    output = own("gfx1100", "best", "compute", check=False).stdout
    assert "GPU 0 is out of memory" in output and output.endswith("STATUS -2\n")


@pytest.mark.parametrize(
    ("step", "cause"), [("copy", "is out of memory"), ("wait", "error: a GPU is out of memory.")]
)
def test_a_call_that_cannot_fail_ends_it_with_a_message_and_no_crash(own, step, cause):
    result = own("gfx1100", "best", step, check=False)
    assert result.returncode == 1
    assert "\nFix: stop the programs" in result.stdout.partition(cause)[2]
