"""Installing, adding a target and changing the ROCm version, in each client."""

import pytest

from solver.clients import BINDINGS, unsolvable
from solver.expected import assert_stack


def test_a_target_brings_only_its_kernels_and_a_second_keeps_both(user):
    user.follow("Install")
    assert_stack(user, ["gfx1100"], "7.2")
    user.follow("Add a target")
    assert_stack(user, ["gfx1100", "gfx1030"], "7.2")


@pytest.mark.full_for("^conda")
def test_a_relabelled_target_does_not_bring_its_origin(user):
    user.install("gfx1031")
    assert_stack(user, ["gfx1031"], "7.2")


def test_no_target_gives_our_bindings_without_kernels_and_an_update_keeps_them(user):
    user.install()
    assert_stack(user, [], "7.2")
    user.follow("Update")
    assert_stack(user, [], "7.2")


def test_a_target_selects_our_bindings_even_with_conda_forge_first(user):
    assert user.create_carelessly("llama-cpp-python", "rocm-gfx1100").returncode == 0
    assert_stack(user, ["gfx1100"])


def test_with_conda_forge_first_and_no_target_the_build_string_selects_our_bindings(user):
    user.create_carelessly("llama-cpp-python")
    assert not user.builds["llama-cpp-python"].startswith("rocm")
    user.create_carelessly(BINDINGS)
    assert_stack(user, [])


@pytest.mark.full_for("^conda")
def test_changing_the_rocm_version_moves_everything_and_keeps_the_targets(user):
    user.install("gfx1100", "gfx1030")
    for version in ("6.4", "7.2"):
        user.change_rocm(version)
        assert_stack(user, ["gfx1100", "gfx1030"], version)


@pytest.mark.full_for("^conda")
def test_a_legacy_target_takes_the_stack_to_its_rocm_and_holds_it_there(user):
    user.install("gfx1100")
    user.add("gfx803")
    assert_stack(user, ["gfx1100", "gfx803"], "6.4")
    before = user.builds
    result = user.change_rocm("7.2", check=False)
    assert unsolvable(result), result.stdout
    assert user.builds == before


@pytest.mark.parametrize("client", ["mamba", "micromamba"])
def test_mamba_drops_a_target_without_the_documented_option(user):
    user.install("gfx1100", "gfx803")
    user.follow("Change the ROCm version", {"--no-allow-uninstall": []})
    assert "rocm-gfx803" not in user.installed


@pytest.mark.full_for("^conda")
def test_a_target_selects_our_cupy_and_its_libraries_even_with_conda_forge_first(user):
    assert user.create_carelessly("cupy", "cupy-gfx1031").returncode == 0
    assert user.builds["cupy"].startswith("rocm72_py")
    assert {name for name in user.builds if "gfx" in name} == {
        f"{stem}-gfx1031"
        for stem in ("cupy", "rocblas-tensile", "rocfft", "rocrand", "rocsolver", "rocsparse")
    }
    assert not {"cupy-core", "hipcc", "ggml"} & user.builds.keys()
