"""The real recipes, as rendered."""

import os

import pytest

from rocm_stack.build.recipes import render
from rocm_stack.config.variants import Variants
from rocm_stack.config.yaml_file import read_yaml
from user import ROOT, run

RECIPES = sorted(ROOT.glob("recipes/*/recipe.yaml"))


def changed_by(checkout, path, edit):
    before, file = checkout.hashes(), checkout.root / path
    file.write_text(edit(file.read_text()))
    return {name for name, value in checkout.hashes().items() if before[name] != value}


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        # rocm-gfx1100 pins its build. rocm-all-targets and the server only name what they need.
        ("recipes/ggml-hip-kernels/build.sh", {"ggml-hip-gfx1100", "rocm-gfx1100"}),
        ("recipes/llama-cpp-python/patches/0002-let-llava_cpp-import.patch", {"llama-cpp-python"}),
        # Other packages are tested with these two, but hold nothing of them.
        ("packages/vgpu/rocm_vgpu/__init__.py", {"rocm-vgpu"}),
        ("packages/doctor/rocm_doctor/cli.py", {"rocm-doctor"}),
        ("src/rocm_stack/cli/parser.py", set()),
        ("variants/rocm-7.2.yaml", set()),
    ],
)
@pytest.mark.full_for("^(src|variants|packages/vgpu)/")
def test_an_edit_changes_exactly_the_packages_that_it_reaches(real_recipes, path, expected):
    assert changed_by(real_recipes, path, lambda text: text + "\n# a comment\n") == expected


def test_helper_code_is_an_input(real_recipes):
    changed = changed_by(real_recipes, "packages/repack/repack/split.py", lambda text: text + "\n")
    assert {"rocblas", "ggml-hip"} <= changed
    assert not {"rocm-version", "rocm-doctor", "rocm-vgpu"} & changed


def test_a_source_is_an_input_only_of_its_readers_and_their_users(real_recipes):
    old = Variants.load(ROOT).values("7.2")["device_libs_sha256"]
    changed = changed_by(real_recipes, "variants/rocm-7.2.yaml", lambda t: t.replace(old, "a" * 64))
    assert {"rocm-device-libs", "ggml-hip-gfx1100"} <= changed
    assert not {"rocblas", "ggml", "hip-runtime-amd"} & changed


def test_another_clone_agrees_on_every_hash(real_recipes):
    command = ROOT / "scripts/rocm-stack", "build", "--dry-run"
    here = run(*command, cwd=real_recipes.root).stdout.splitlines()
    assert real_recipes.hashes() == {line.split()[1]: line.split()[3] for line in here}


def test_no_library_needs_a_kernel_package(real_recipes):
    needed = real_recipes.hashes("llama-cpp-python-server")
    assert {"rocblas", "ggml-hip"} <= needed.keys()
    assert not [name for name in needed if "gfx" in name]


@pytest.mark.parametrize("file", RECIPES, ids=lambda file: file.parent.name)
def test_a_recipe_exports_its_pin_and_tests_its_contents(file):
    recipe = read_yaml(file)
    # What is built with these does not need them at run time.
    unpinned = "debian-licenses", "llama.cpp-page", "llama.cpp-convert", "whisper.cpp-convert"
    assert file.parent.name in unpinned or recipe["requirements"]["run_exports"]
    assert any("package_contents" in test for test in recipe["tests"])
    assert recipe["about"]["license_file"]
    # meta.yaml has no counterpart of these.
    assert not {"outputs", "cache"} & recipe.keys()


def test_every_patch_says_why_and_where_upstream_stands():
    patches = list(ROOT.glob("recipes/*/patches/*.patch"))
    assert patches
    for patch in patches:
        header = patch.read_text().partition("\n--- ")[0]
        assert header.startswith("Subject: ") and "\nUpstream: " in header, patch


def test_targets_as_people_type_them_give_the_same_builds(real_recipes):
    plain = "gfx90a", "gfx1030", "gfx1031", "gfx1100"
    expected = real_recipes.hashes("--gfx", ",".join(plain))
    assert {f"rocm-{name}" for name in plain} <= expected.keys()
    for text in (
        "GFX1100;gfx1030;gfx90a:xnack-;gfx1031",
        " gfx1030  11.0.0 gfx90a gfx1031 gfx1030 ",
        "RX 6700 XT,AMD Radeon RX 6750 XT,gfx90a,gfx1030,gfx1100",
    ):
        assert real_recipes.hashes("--gfx", text) == expected


def test_another_target_rebuilds_nothing_that_the_first_had(real_recipes):
    one, two = real_recipes.hashes(), real_recipes.hashes("--gfx", "gfx1030,gfx1100")
    assert {name for name in one if one[name] != two[name]} == {"rocm-all-targets"}


def test_a_relabelled_target_compiles_nothing_of_its_own():
    packages = {p.name: p for p in render(Variants.load(ROOT), "7.2", ["gfx1031"])}
    assert "ggml-hip-gfx1030" in packages["ggml-hip-gfx1031"].needs
    assert "hipcc" in packages["ggml-hip-gfx1030"].needs - packages["ggml-hip-gfx1031"].needs


@pytest.mark.parametrize("name", [file.parent.name for file in RECIPES])
@pytest.mark.full
def test_plain_rattler_build_works_after_fetch(channel, tmp_path, name):
    run(ROOT / "scripts/rocm-stack", "fetch", "--rocm", "7.2")
    run(
        *("rattler-build", "build", "-r", f"recipes/{name}", "--output-dir", tmp_path),
        *("-m", "conda_build_config.yaml", "-m", "variants/rocm-7.2.yaml"),
        *("-m", "variants/library/rocrand-7.2.yaml"),
        *("-c", channel, "-c", os.environ.get("ROCM_STACK_CONDA_FORGE", "conda-forge")),
        cwd=ROOT,
        timeout=None,
    )
    assert list(tmp_path.glob("*/*.conda"))
