"""Exported recipes, with the real conda-build and boa."""

import json
import os
from pathlib import Path, PurePosixPath

import pytest

from rocm_stack.build.builders import set_up
from rocm_stack.build.export.contents import differences
from rocm_stack.build.export.pins import pinned
from rocm_stack.system.cache import Cache, locked
from user import ROOT, micromamba_create, run

BUILDERS = ("conda-build", pytest.param("boa", marks=pytest.mark.full))
# In one process, since each start takes seconds. A full render would solve for packages of ours.
RENDER = """
import json, sys
from conda_build import api
def render(folder):
    ((meta, _, _),) = api.render(folder, finalize=False, bypass_env_check=True)
    meta.check_fields()
    return meta.dist()
print("RENDERED", json.dumps([render(folder) for folder in sys.argv[1:]]))
"""


@pytest.mark.builder
@pytest.mark.parametrize("builder", BUILDERS)
def test_every_recipe_exports_and_renders(real_recipes, builder):
    # gfx1031 takes the recipes' other branches, and gfx1201 has 8-bit floats.
    selection = "--rocm", "all", "--gfx", "gfx1201,gfx1031"
    folders = real_recipes.run("export", "out", *selection).stdout.split()
    exported = {(real_recipes.root / f / "meta.yaml").read_text().split("/")[1] for f in folders}
    assert exported == {file.parent.name for file in ROOT.glob("recipes/*/recipe.yaml")}

    cache = Cache.from_environment()
    with locked(cache.root / "work.lock", "the build folder") as lock:
        tool = set_up(builder, cache, lock)
    command = tool.program.with_name("python"), "-c", RENDER, *folders
    environment = {**os.environ, **tool.environment, "CONDA_BLD_PATH": str(real_recipes.root / "b")}
    rendered = json.loads(run(*command, env=environment).stdout.rpartition("RENDERED")[2])
    for folder, name in zip(folders, rendered, strict=True):
        package, _, inputs_hash = PurePosixPath(folder).name.rpartition("-")
        assert name.startswith(f"{package}-") and name.endswith(f"h{inputs_hash}_0")


@pytest.mark.builder
@pytest.mark.parametrize("builder", BUILDERS)
@pytest.mark.full
def test_another_builder_makes_the_named_recipe_and_takes_the_rest_as_built(
    checkout, builder, tmp_path
):
    checkout.recipe("demo-lib")
    pin = '${{ pin_compatible("demo-lib", exact=True) }}'
    script = 'echo "$RECIPE_DIR" | grep -o "recipe$" > "$PREFIX/exported" || true'
    checkout.recipe("demo-app", host=["demo-lib"], run=[pin], script=script)
    checkout.run("build")
    output = checkout.run("build", "--builder", builder, "demo-app").stdout
    assert "2 packages, 1 of them new" in output
    micromamba_create(tmp_path / "env", checkout.root / "channel", "demo-app")
    assert (tmp_path / "env/exported").read_text() == "recipe\n"
    assert (tmp_path / "env/share/demo-lib").exists()
    record = json.loads(next(tmp_path.glob("env/conda-meta/demo-app-*.json")).read_text())
    about = json.loads(Path(record["extracted_package_dir"], "info/about.json").read_text())
    assert about["extra"]["builder"] == builder


@pytest.mark.parametrize(
    ("addition", "named"),
    [
        ("build:\n  always_copy_files: [a]\n", "always_copy_files"),
        ("about: {summary: 'a {#'}\nbuild:\n", "{#"),
    ],
)
def test_what_cannot_be_exported_is_refused_by_name(checkout, addition, named):
    checkout.recipe("demo-lib")
    file = checkout.root / "recipes/demo-lib/recipe.yaml"
    file.write_text(file.read_text().replace("build:\n", addition))
    result = checkout.run("export", "out", check=False)
    assert result.returncode == 2 and f"`{named}`, which cannot" in result.stdout
    assert not (checkout.root / "out").exists()


@pytest.mark.parametrize(
    ("expected", "problems"),
    [
        ({"bin": ["a"], "files": ["lib/*.so.?"], "strict": True}, []),
        ({"include": ["a.h"]}, ["it lacks a.h"]),
        ({"files": {"not_exists": ["**/*.so*"]}}, ["it must not have lib/liba.so.1"]),
        ({"bin": ["a"], "strict": True}, ["lib/liba.so.1 is not listed"]),
    ],
)
def test_package_contents_are_checked_for_the_other_builders(expected, problems):
    assert [*differences(expected, [*map(PurePosixPath, ["bin/a", "lib/liba.so.1"])])] == problems


@pytest.mark.parametrize(
    ("bounds", "spec"),
    [
        ({"lower_bound": "x.x", "upper_bound": "x"}, "a >=7.2,<8.0a0"),
        ({"lower_bound": "7.0", "upper_bound": "9"}, "a >=7.0,<9"),
        ({}, "a"),
    ],
)
def test_pins(bounds, spec):
    assert pinned({"name": "a", **bounds}, "7.2.4", "h0") == spec
