"""The tool as pip installs it."""

import shutil
import sys

import pytest

from user import LAUNCHER, bare, commit_everything, copy_checkout, on_virtual, run


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working tree, committed."""
    folder = copy_checkout(tmp_path_factory.mktemp("repository"))
    commit_everything(folder)
    return folder


@pytest.fixture(params=["wheel", pytest.param("git", marks=pytest.mark.full)])
def tool(request, repository, tmp_path):
    # As in a user's project: a virtual environment tells git, and so rattler-build, to ignore it.
    run("git", "init", tmp_path)
    run(sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv")
    pip = sys.executable, "-m", "pip", "--python", tmp_path / "venv/bin/python"
    source = f"git+{repository.as_uri()}"
    if request.param == "wheel":
        run(*pip, "wheel", "--wheel-dir", tmp_path, repository)
        (source,) = tmp_path.glob("rocm_stack-*.whl")
    run(*pip, "install", source)
    yield tmp_path / "venv/bin/rocm-stack"
    shutil.rmtree(tmp_path)


def test_it_does_the_main_job_from_any_folder(tool, channel, empty_cache, tmp_path):
    assert run(tool, "build", "--dry-run").stdout == run(LAUNCHER, "build", "--dry-run").stdout
    run(tool, "install", "--gfx", "gfx1100", "llama-cpp-python", "rocm-vgpu", cwd=tmp_path)
    bare(*on_virtual(tmp_path / "env", "gfx1100"), tmp_path / "env/bin/rocm-doctor")
    assert run(tool, "detect", "--json", check=False).stdout.startswith("{")
    assert "works on a checkout" in run(tool, "lock", check=False).stdout
    # The cache had every package above. This one has none, and so the tool's own files are built.
    run(tool, "build", "--channel", "new", "rocm-compat", cwd=tmp_path, env=empty_cache)
