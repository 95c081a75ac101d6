"""The commands of docs/building.md, as written."""

import json
import os
import re
import shutil

import pytest

from ecosystem.machines import on_new_machine
from rocm_stack.build.forge_mirror import conda_forge
from rocm_stack.sources.lock_file import read_lock
from rocm_stack.system.cache import Cache
from user import LAUNCHER, ROOT, bare, copy_checkout, edit, micromamba_create, on_virtual, run

pytestmark = pytest.mark.full

PATCH = """\
--- a/vendor/llama.cpp/ggml/src/ggml.c
+++ b/vendor/llama.cpp/ggml/src/ggml.c
@@ -531,3 +531,3 @@
 const char * ggml_commit(void) {
-    return GGML_COMMIT;
+    return "patched " GGML_COMMIT;
 }
"""
GGML = "CMake options or a patch for ggml"


def commands(heading):
    page = (ROOT / "docs/building.md").read_text()
    return page.partition(f"# {heading}\n")[2].split("```")[1].removeprefix("sh")


@pytest.fixture
def clone(tmp_path, channel):
    run(LAUNCHER, "fetch")
    folder = copy_checkout(tmp_path / "clone")
    (folder / "channel").symlink_to(channel)
    yield folder
    shutil.rmtree(tmp_path)


def rebuild_and_install(clone, heading, gfx="gfx1100", *specs):
    function = re.search(r"(?s)rebuild\(\).*", commands("Rebuilding with plain rattler-build"))[0]
    script = function.replace("conda-forge", conda_forge()) + commands(heading)
    # The output folder is where the tool builds, so that ccache has what did not change.
    output = {"CONDA_BLD_PATH": str(Cache.from_environment().work)}
    on_new_machine(clone, "sh", "-ec", script, env=os.environ | output)
    prefix, specs = clone / "env", ("llama-cpp-python", f"rocm-{gfx}", "rocm-vgpu", *specs)
    micromamba_create(prefix, clone / "cache/work", "-c", (clone / "channel").as_uri(), *specs)
    bare(*on_virtual(prefix, gfx), prefix / "bin/rocm-doctor")
    return prefix


def python(prefix, expression):
    script = f"import ctypes, llama_cpp, llama_cpp._ggml; print({expression})"
    return bare(prefix / "bin/python", "-c", script).stdout.strip()


def test_another_target(clone):
    rebuild_and_install(clone, "Another target", "gfx1030")


def test_another_rocm_version(clone):
    prefix = rebuild_and_install(clone, "Another ROCm version")
    (record,) = prefix.glob("conda-meta/rocm-version-*.json")
    assert json.loads(record.read_text())["version"] == "6.4"


def test_options_and_a_patch_for_ggml(clone):
    # Options that show, and cost no long compile. With git, ggml would name its own commit.
    edit(clone / "conda_build_config.yaml", '- ""', "- -DLLAMA_BUILD_COMMIT=mine -DGIT_EXE=OFF")
    (clone / "recipes/ggml/patches/mine.patch").write_text(PATCH)
    edit(clone / "recipes/ggml/recipe.yaml", "patches:\n", "patches:\n      - patches/mine.patch\n")
    prefix = rebuild_and_install(clone, GGML)
    commit = "ctypes.CFUNCTYPE(ctypes.c_char_p)(('ggml_commit', llama_cpp._ggml.libggml))()"
    assert python(prefix, commit) == "b'patched mine'"


def test_another_release_of_the_bindings(clone):
    lock = commands("Another llama-cpp-python release")
    # The mirror may be a snapshot of the lock's day.
    day = min(release.date for release in read_lock(clone).rocm.values())
    run("sh", "-ec", f"{lock.strip()} --date {day}", cwd=clone)
    # The two ways with a patch that no longer applies: adapt it, or do without it.
    (backends,) = clone.glob("recipes/ggml/patches/0001-*")
    edit(backends, "failed to get current directory:", "current_path() failure, error-message:")
    (attention,) = clone.glob("recipes/llama.cpp/patches/0002-*")
    edit(clone / "recipes/llama.cpp/recipe.yaml", f"      - patches/{attention.name}\n", "")
    assert python(rebuild_and_install(clone, GGML), "llama_cpp.__version__") == lock.split()[-1]
