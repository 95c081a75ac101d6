"""A checkout whose recipes are tiny, for testing the tool with the real builder."""

import os
import shutil
import signal
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest

from rocm_stack.build.indexing import link_into
from user import ROOT, edit, run

RECIPE = """\
package:
  name: {name}
  version: "1"
source:
  - path: ../../packages/{name}
build:
  number: ${{{{ build_number | int + 0 }}}}
  string: h${{{{ inputs_hash | default(hash) }}}}_${{{{ build_number }}}}
  script: {script}
requirements:
  host: {host}
  run: {run}
"""


@dataclass
class Checkout:
    root: Path
    cache: Path

    def recipe(self, name, host=(), run=(), script=None, per_rocm=False):
        script = script or f'mkdir -p "$PREFIX/share" && cp data "$PREFIX/share/{name}"'
        for folder in ("recipes", "packages"):
            (self.root / folder / name).mkdir(parents=True, exist_ok=True)
        (self.root / "packages" / name / "data").write_text(name)
        text = RECIPE.format(name=name, script=[script], host=list(host), run=list(run))
        if per_rocm:
            text = text.replace("string: ", 'string: rocm${{ rocm_version | replace(".", "") }}_')
        (self.root / "recipes" / name / "recipe.yaml").write_text(text)

    def change(self, name):
        with (self.root / "packages" / name / "data").open("a") as file:
            file.write(" edited")

    def run_with(self, variables, *arguments, **more):
        return self.run(*arguments, env=self.options()["env"] | variables, **more)

    def options(self):
        return {"cwd": self.root, "env": os.environ | {"ROCM_STACK_CACHE": str(self.cache)}}

    def run(self, *arguments, **more):
        return run("scripts/rocm-stack", *arguments, **self.options() | more)

    def start(self, *arguments):
        return subprocess.Popen(
            ["scripts/rocm-stack", *arguments],
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
            # A shell's background job ignores Ctrl-C, and its children would inherit that.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            **self.options(),
        )

    def hashes(self, *arguments):
        rows = map(str.split, self.run("build", "--dry-run", *arguments).stdout.splitlines())
        return {name: inputs_hash for _, name, _, inputs_hash in rows}


@pytest.fixture
def checkout(tmp_path, empty_cache):
    root, cache = tmp_path / "checkout", Path(empty_cache["ROCM_STACK_CACHE"])
    for folder in ("scripts", "src", "bench", "variants", "packages/doctor", "packages/repack"):
        shutil.copytree(ROOT / folder, root / folder)
    for file in (
        "conda_build_config.yaml",
        "environment.yml",
        "pyproject.toml",
        "sources.lock.yaml",
    ):
        shutil.copy(ROOT / file, root)
    return Checkout(root, cache)


@pytest.fixture
def no_forge(tmp_path, monkeypatch):
    """Tiny recipes need nothing of conda-forge, and reading its index is most of their time."""
    link_into(tmp_path / "forge", [])
    monkeypatch.setenv("ROCM_STACK_CONDA_FORGE", (tmp_path / "forge").as_uri())


@pytest.fixture
def installable(checkout, no_forge, monkeypatch):
    """The least that `install --gfx gfx1100` asks for."""
    checkout.recipe("rocm-gfx1100", run=["rocm-version"])
    checkout.recipe("rocm-version")
    edit(checkout.root / "recipes/rocm-version/recipe.yaml", '"1"', '"7.2"')
    monkeypatch.setenv("ROCM_STACK_SELFTEST", "off")
    return checkout


@pytest.fixture
def built(checkout, no_forge):
    checkout.recipe("demo-app", run=["demo-lib"])
    checkout.recipe("demo-lib")
    checkout.run("build")
    return checkout


@pytest.fixture
def real_recipes(checkout):
    for folder in ("recipes", "packages"):
        shutil.copytree(ROOT / folder, checkout.root / folder, dirs_exist_ok=True)
    shutil.copy(ROOT / "LICENSE", checkout.root)
    return checkout


@pytest.fixture
def whole(real_recipes):
    for folder in ("docs", "examples"):
        shutil.copytree(ROOT / folder, real_recipes.root / folder)
    return real_recipes
