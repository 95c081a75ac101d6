"""`update --all` never drops or swaps a target."""

import pytest

from solver.clients import CLIENTS, unsolvable
from solver.expected import assert_stack, kernel_packages

# Named targets are safe without mamba's extra options too.
PLAIN = {"--no-allow-uninstall": [], "--no-prune-deps": []}
each_update = pytest.mark.parametrize(
    ("client", "instead"),
    [
        *(pytest.param(client, {}, id=client) for client in CLIENTS),
        pytest.param("mamba", PLAIN, id="mamba-plain"),
        pytest.param("micromamba", PLAIN, id="micromamba-plain", marks=pytest.mark.full),
    ],
)


def without(records, target):
    return {
        name: record
        for name, record in records.items()
        if not name.endswith((target, "all-targets"))
    }


@each_update
@pytest.mark.parametrize(
    ("targets", "rocm"),
    [(["gfx803"], "6.4"), (["gfx1100", "gfx803"], "6.4"), (["gfx1100"], None)],
    ids=["lacking", "one-of-two-lacking", "present"],
)
@pytest.mark.full_for("-conda")
def test_update_keeps_the_targets_when_a_newer_rocm_appears(user, instead, matrix, targets, rocm):
    user.publish(matrix["6.4"])
    user.install(*targets)
    user.publish(*matrix.values())
    user.follow("Update", instead)
    assert_stack(user, targets, rocm)


@each_update
def test_update_waits_until_a_rebuild_has_every_installed_target(user, instead, matrix, rebuilt):
    targets = ["gfx1100", "gfx1030"]
    bound_together = {"rocblas", "ggml-hip", *kernel_packages(targets)}
    user.install(*targets)

    for published, expected in ((without(rebuilt, "gfx1030"), matrix["7.2"]), (rebuilt, rebuilt)):
        user.publish(*matrix.values(), published)
        user.follow("Update", instead)
        assert_stack(user, targets, "7.2")
        builds = user.builds
        assert {n: builds[n] for n in bound_together} == {
            n: expected[n]["build"] for n in bound_together
        }


def test_update_keeps_a_target_that_has_left_the_channel(user, rebuilt):
    user.install("gfx1100", "gfx1030")
    user.publish(without(rebuilt, "gfx1030"))
    result = user.follow("Update", check=False)
    # pixi solves from the channel alone, so all that it can do is refuse.
    assert unsolvable(result) if user.client == "pixi" else result.returncode == 0, result.stdout
    assert_stack(user, ["gfx1100", "gfx1030"], "7.2")


@pytest.mark.full_for("^conda")
def test_update_keeps_all_targets_of_the_named_version(user, matrix, variants):
    user.publish(matrix["6.4"])
    user.install(also=["rocm-all-targets=6.4"])
    user.publish(*matrix.values())
    user.follow("Update")
    assert_stack(user, variants.targets_of("6.4"), "6.4")
