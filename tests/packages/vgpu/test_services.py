"""printf, assert, malloc and the clocks in a kernel, and memory pools."""

import re

import pytest

TARGETS = ["gfx906", "gfx90a", "gfx942", "gfx1010", "gfx1030", "gfx1100", "gfx1201"]
pytestmark = pytest.mark.full_for("gfx(90a|942|1010|1030)")
on_each = pytest.mark.parametrize("gfx", TARGETS)


@pytest.fixture
def program(compile_hip, gfx):
    return compile_hip("services", [gfx])


@on_each
def test_printf_shows_each_threads_text(vgpu, program, gfx):
    run = vgpu(f"--gfx {gfx}", program, "printf")
    assert sorted(run.out.splitlines()) == [
        f"block {block} thread {thread}: says -7 1.75 10000000000"
        for block in (0, 1)
        for thread in (0, 40)
    ], run.err
    assert run.code == 0


@on_each
def test_only_a_failed_assert_shows_its_text_and_stops_the_run(vgpu, program, gfx):
    run = vgpu(f"--gfx {gfx}", program, "assert", "0")
    assert (run.code, run.out, run.err) == (0, "about to check\n", "")
    run = vgpu(f"--gfx {gfx}", program, "assert", "1")
    assert (run.code, run.out) == (70, "about to check\n")
    assert re.search(r"services.hip:\d+: .*insist.*`number == threadIdx.x' failed", run.err)


@on_each
def test_memory_and_clocks_work(vgpu, program, gfx):
    for what in ("malloc", "pool", "mapped", "clock"):
        run = vgpu(f"--gfx {gfx}", program, what)
        assert re.fullmatch(r"0 of [1-9]\d* results are wrong\n", run.out), what + run.out + run.err


@pytest.mark.parametrize("gfx", ["gfx1100"])
def test_memory_that_was_unmapped_stops_the_run(vgpu, program, gfx):
    run = vgpu(f"--gfx {gfx}", program, "unmapped")
    assert run.code == 70 and "outside every allocation" in run.err


@pytest.mark.parametrize("gfx", ["gfx1100"])
def test_with_svm_managed_memory_keeps_its_hints_until_it_is_freed(vgpu, program, gfx):
    run = vgpu(f"--gfx {gfx} --node svm=1", program, "managed")
    assert run.out == "0 of 8 results are wrong\n", run.out + run.err
    run = vgpu(f"--gfx {gfx} --node svm=1", program, "freed")
    assert run.code == 70 and "outside every allocation" in run.err
