"""Each mistake gets its cause and the next step, before any work is done."""

import os

import pytest

from user import LAUNCHER, run


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["install", "--gfx", "gxf1100"], "Did you mean gfx1100?"),
        (["build", "--gfx", "gfx9999"], "Unknown gfx target 'gfx9999'"),
        (["build", "--gfx", "gxf1032"], "Did you mean gfx1032?"),
        (["install", "--gfx", "RX 580"], "gfx803.\nFix: pass --rocm 6.4, which has it"),
        (["build", "--gfx", "gfx1201", "--rocm", "6.4"], "pass --rocm 7.2, which has it"),
        (["build", "--rocm", "5.0"], "Unknown ROCm version '5.0'"),
        (["build", "rocblass"], "Did you mean rocblas?"),
        (["build", "--channel", "LICENSE"], "is not a folder"),
        (["install", "numpy >>> 1"], "is not a package spec"),
        (["install", "--", "--offline"], "is not a package spec"),
        (["install", "--prefix", "LICENSE"], "is not a conda environment"),
        (["install", "--prefix", "new", "--channel", "new/channel"], "would hold the channel"),
        (["audit", "scripts"], "conda-meta"),
        (["bench", "sizes"], "Did you mean size?"),
        (["bench", "--runs", "0"], "pass a number from 1"),
        (["bench", "--model", "LICENSE"], "is not a GGUF file"),
        (["bench", "--chart", "nowhere/chart.svg"], "cannot be written"),
        (["bench", "--more-gfx", "gfx1100"], "pass another one"),
        (["bench", "--hardware"], "needs a model"),
    ],
)
def test_bad_usage_exits_2_with_a_fix(real_recipes, arguments, message):
    before = set(real_recipes.root.iterdir())
    result = real_recipes.run(*arguments, check=False, timeout=60)
    assert result.returncode == 2
    assert message in result.stdout
    assert "\nFix: " in result.stdout
    assert "Traceback" not in result.stdout
    assert set(real_recipes.root.iterdir()) == before


def test_install_leaves_a_folder_of_other_files_alone(real_recipes):
    notes = real_recipes.root / "env/notes.txt"
    notes.parent.mkdir()
    notes.write_text("mine")
    result = real_recipes.run("install", check=False, timeout=60)
    assert result.returncode == 2
    assert "holds other files" in result.stdout
    assert list(notes.parent.iterdir()) == [notes]


def test_a_broken_recipe_is_named(checkout):
    checkout.recipe("demo-lib", run=["${{ no_such_key }}"])
    result = checkout.run("build", check=False)
    assert result.returncode == 2
    assert "The recipe demo-lib does not render" in result.stdout


def test_a_cycle_is_named(checkout):
    checkout.recipe("demo-a", run=["demo-b"])
    checkout.recipe("demo-b", run=["demo-a"])
    assert "demo-a -> demo-b -> demo-a" in checkout.run("build", check=False).stdout


def test_a_named_client_that_is_missing_is_not_replaced_by_another():
    environment = os.environ | {"ROCM_STACK_CLIENT": "mambo"}
    result = run(LAUNCHER, "--help", env=environment, check=False)
    assert result.returncode == 2
    assert "'mambo', which is not a program.\nFix: " in result.stdout


@pytest.mark.builder
def test_the_real_recipes_build_with_no_home(real_recipes):
    variables = {k: v for k, v in real_recipes.options()["env"].items() if k != "HOME"}
    real_recipes.run("build", "rocm-version", env=variables)
    assert len([*real_recipes.root.glob("channel/noarch/rocm-version-*.conda")]) == 1


@pytest.mark.builder
def test_an_account_with_no_home_folder_needs_only_a_cache(real_recipes):
    stranger = "unshare", "--map-user=54321", "env", "-u", "HOME", "-u", "XDG_CACHE_HOME"
    if run(*stranger, "true", check=False).returncode:
        pytest.skip("this machine does not let us be another user")
    command, options = ("scripts/rocm-stack", "build", "rocm-version"), real_recipes.options()
    assert "1 of them new" in run(*stranger, *command, **options).stdout
    result = run(*stranger, "-u", "ROCM_STACK_CACHE", *command, check=False, **options)
    assert result.returncode == 2 and "\nFix: set ROCM_STACK_CACHE" in result.stdout


@pytest.mark.parametrize(
    ("file", "text", "limit"),
    [
        ("conda_build_config.yaml", "a: " + "[" * 100_000 + "]" * 100_000, "32 levels"),
        ("variants/targets.yaml", "- " * 100_000, "32 levels"),
        ("recipes/demo-lib/recipe.yaml", "{a: " * 100_000 + "}" * 100_000, "32 levels"),
        ("variants/rocm-7.2.yaml", "#" * (1 << 20) + "\n", "1 MiB"),
    ],
    ids=["flow", "block", "recipe", "size"],
)
def test_yaml_past_a_limit_is_refused_by_name(checkout, file, text, limit):
    checkout.recipe("demo-lib")
    (checkout.root / file).write_text(text)
    result = checkout.run("build", check=False, timeout=60)
    assert result.returncode == 2
    assert file in result.stdout and f"limit of {limit}.\nFix: " in result.stdout
