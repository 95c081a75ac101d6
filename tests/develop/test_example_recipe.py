"""examples/recipe, built by the commands of docs/packaging.md."""

import json
import os
import re
import shutil

import pytest

from docs.pages import blocks
from rocm_stack.build.builders import set_up
from rocm_stack.build.forge_mirror import conda_forge
from rocm_stack.system.cache import Cache, locked
from user import ROOT, bare, edit, micromamba_create, on_virtual, run

TARGETS = ["gfx1100", "gfx1201"]


def documented(start):
    lines = "".join(b.content for b in blocks(ROOT / "docs/packaging.md") if b.info == "sh")
    (line,) = (line for line in lines.splitlines() if line.startswith(start))
    return line.replace("-c conda-forge", f"-c {conda_forge()}")


@pytest.fixture(scope="module")
def our_channel(channel, tmp_path_factory):
    folder = tmp_path_factory.mktemp("packager")
    run("sh", "-c", f"{ROOT}/{documented('scripts/rocm-stack')}", cwd=folder, timeout=None)
    return folder / "channel"


@pytest.fixture
def build(our_channel, tmp_path):
    shutil.copytree(ROOT / "examples/recipe", tmp_path / "examples/recipe")
    (tmp_path / "channel").symlink_to(our_channel)

    def start(builder, **options):
        cache = Cache.from_environment()
        with locked(cache.root / "work.lock", "the build folder") as lock:
            variables = {**os.environ, **set_up(builder, cache, lock).environment}
        variables = {k: v for k, v in variables.items() if k not in ("CC", "CXX")}
        variables["RATTLER_CACHE_DIR"] = str(cache.root / "test/rattler")
        line = documented(builder)
        return run("sh", "-c", line, cwd=tmp_path, env=variables, timeout=None, **options)

    yield start
    shutil.rmtree(tmp_path)


each_builder = pytest.mark.parametrize("builder", ["rattler-build", "conda-build"])


@each_builder
@pytest.mark.full_for("conda-build")
def test_its_package_computes_on_both_targets_with_no_compiler(build, builder, tmp_path):
    assert "144 of 144 cosines" in build(builder).stdout
    prefix, kernels = tmp_path / "env", (f"rocblas-tensile-{gfx}" for gfx in TARGETS)
    output = "-c", (tmp_path / "output").as_uri()
    micromamba_create(prefix, tmp_path / "channel", *output, "cosines", "rocm-vgpu", *kernels)
    assert not [*prefix.glob("bin/*clang*"), *prefix.glob("bin/*gcc"), *prefix.glob("bin/hipcc")]
    (record,) = prefix.glob("conda-meta/cosines-*.json")
    needs = {spec.split()[0] for spec in json.loads(record.read_text())["depends"]}
    assert {"hip-runtime-amd", "rocm-version", "hipblas"} <= needs
    program = prefix / "bin/cosines"
    assert {*re.findall(r"amdhsa--(gfx\w+)", program.read_text("latin-1"))} == {*TARGETS}
    assert "build_env" not in run("patchelf", "--print-rpath", program).stdout
    for gfx in TARGETS:
        assert "144 of 144 cosines" in bare(*on_virtual(prefix, gfx), program).stdout


@each_builder
@pytest.mark.full_for("conda-build")
def test_with_no_targets_the_build_stops_and_says_so(build, builder, tmp_path):
    recipe = tmp_path / "examples/recipe"
    edit(recipe / "conda_build_config.yaml", "hip_targets:", "unused:")
    edit(recipe / "recipe.yaml", "${{ hip_targets | split | first }}", "gfx1100")
    edit(recipe / "conda-build/meta.yaml", "hip_targets.split()[0]", "'gfx1100'")
    result = build(builder, check=False)
    assert result.returncode and "compiler('hip') needs GPU targets" in result.stdout
    assert "Configuring" not in result.stdout


@pytest.mark.parametrize(
    ("typed", "taken"),
    [
        (" GFX1100;gfx90a:xnack-,\tgfx11-generic\r\n", "gfx1100,gfx90a:xnack-,gfx11-generic"),
        ("", None),
        ("RX 6700", None),
        ("gfx1100 $(id)", None),
    ],
)
def test_targets_are_taken_as_typed_or_refused(typed, taken):
    script = '. "$0" && echo "$HCC_AMDGPU_TARGET"', ROOT / "recipes/hip_linux-64/activate.sh"
    variables = {"CONDA_BUILD": "1", "PREFIX": "/host", "hip_targets": typed, "PATH": os.defpath}
    result = run("sh", "-c", *script, env=variables, check=False)
    assert result.stdout == f"{taken}\n" if taken else result.returncode and "Fix:" in result.stdout
