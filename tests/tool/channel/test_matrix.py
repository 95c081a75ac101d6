"""`matrix` on the real recipes."""

import json

import pytest

from rocm_stack.config.variants import Variants
from user import ROOT, commit_everything


def shards(checkout, *arguments):
    report = json.loads(checkout.run("matrix", "--json", *arguments).stdout)
    return {shard["name"]: shard for shard in report["shards"]}


@pytest.fixture
def committed(real_recipes):
    commit_everything(real_recipes.root)
    return real_recipes


@pytest.mark.parametrize(
    ("chosen", "to_build"),
    [
        pytest.param(["--rocm=7.2", "--gfx=gfx1030,gfx1031"], ["rocm7.2-gfx1030"], id="one"),
        pytest.param(
            [], ["base", "rocm6.4-gfx803", "rocm7.2-gfx1030"], id="all", marks=pytest.mark.full
        ),
    ],
)
def test_every_build_is_in_one_shard_whose_command_makes_it(real_recipes, chosen, to_build):
    found, variants = shards(real_recipes, *chosen), Variants.load(ROOT)
    keys = [key for shard in found.values() for key in shard["builds"]]
    whole = "--rocm=all", "--gfx=all", "--python=all"
    everything = real_recipes.run("build", "--dry-run", *whole, *chosen).stdout
    assert sorted(keys) == sorted(
        "{1}-{3}".format(*line.split()) for line in everything.splitlines()
    )
    stages = [shard["stage"] for shard in found.values()]
    assert stages == ["base", *["targets"] * (len(found) - 2), "merge"]
    relabelled = {
        name
        for name, t in variants.targets.items()
        if t.origins.get("ggml_from") == "gfx1030" and (not chosen or name in chosen[-1])
    }
    assert set(found["rocm7.2-gfx1030"]["gfx"].split(",")) == {"gfx1030", *relabelled}

    for name in to_build:
        shard = found[name]
        command = "--rocm", shard["rocm"], "--gfx", shard["gfx"], "--python", shard["python"]
        command += (*shard["recipes"].split(),)
        rows = map(str.split, real_recipes.run("build", "--dry-run", *command).stdout.splitlines())
        made = {f"{row[1]}-{row[3]}" for row in rows}
        assert {*shard["builds"]} <= made <= {*shard["builds"], *found["base"]["builds"]}


CHANGES = {
    "src/rocm_stack/cli/parser.py": {},
    "recipes/llama-cpp-python-server/recipe.yaml": {"base": "llama-cpp-python-server"},
    "recipes/ggml-hip-kernels/build.sh": {"rocm7.2-gfx1100": "ggml-hip-kernels rocm-target"},
}


@pytest.mark.parametrize(
    "paths",
    [
        pytest.param([*CHANGES], id="together"),
        *(pytest.param([path], id=path, marks=pytest.mark.full) for path in CHANGES),
    ],
)
def test_a_change_gives_only_the_builds_that_it_affects(committed, paths):
    expected = {}
    for path in paths:
        expected |= CHANGES[path]
        with (committed.root / path).open("a") as file:
            file.write("# A comment.\n")
    found = shards(committed, "--since", "HEAD", "--rocm", "7.2", "--gfx", "gfx1100")
    assert {name: shard["recipes"] for name, shard in found.items()} == expected


def test_a_published_channel_leaves_only_what_it_lacks(real_recipes, channel):
    found = shards(real_recipes, "--reuse", channel, "--rocm", "7.2", "--gfx", "gfx1100,gfx1201")
    assert [*found] == ["base", "rocm7.2-gfx1201", "merge"]
    variants = Variants.load(ROOT)
    assert {*found["base"]["recipes"].split()} == {"cupy", "hip-python", "pywhispercpp"}
    assert {*found["base"]["python"].split(",")} == {*variants.pythons} - {variants.default_python}
