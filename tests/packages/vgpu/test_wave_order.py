"""--wave-order, on a kernel with races."""

import os
import shutil

import pytest


@pytest.fixture(scope="module")
def races(compile_hip):
    return compile_hip("races", ["gfx1100"])


def workgroups(vgpu, options, *command):
    run = vgpu(f"--gfx gfx1100 {options}", *command)
    assert run.code == 0, run.err
    return [tuple(line.split()) for line in run.out.splitlines()]


@pytest.mark.parametrize(
    ("options", "order"),
    [("", "0123"), ("--wave-order forward", "0123"), ("--wave-order reverse", "3210")],
)
def test_waves_run_from_barrier_to_barrier_in_a_fixed_order(vgpu, races, options, order):
    assert workgroups(vgpu, options, races) == [(order, order, order, "400")] * 64


def test_a_seed_shuffles_the_waves_at_each_barrier_and_interrupts_them(vgpu, races):
    groups = workgroups(vgpu, "--wave-order seed:1", races)
    orders = {order for group in groups for order in group[:3]}
    assert len(orders) == 24
    assert all(sorted(order) == list("0123") for order in orders)
    assert any(len(set(group[:3])) == 3 for group in groups)
    assert any(int(group[3]) < 400 for group in groups)


def test_the_seed_alone_decides_the_result(vgpu, races):
    first = workgroups(vgpu, "--wave-order seed:1", races)
    one_core = shutil.which("taskset"), "--cpu-list", str(min(os.sched_getaffinity(0)))
    assert workgroups(vgpu, "--wave-order seed:1", *one_core, races) == first
    assert workgroups(vgpu, "--wave-order seed:2", races) != first
