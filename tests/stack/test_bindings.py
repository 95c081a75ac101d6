import json
import shutil

import pytest

from rocm_stack.build.forge_mirror import conda_forge
from rocm_stack.config.variants import Variants
from user import MICROMAMBA, ROOT, bare, micromamba_create, on_virtual, run

IMPORT_EVERYTHING = """
import importlib, pkgutil, llama_cpp
for module in pkgutil.walk_packages(llama_cpp.__path__, "llama_cpp."):
    if "{skip}" not in module.name:
        print(importlib.import_module(module.name).__name__)
"""


def test_every_submodule_imports(stack):
    imported = bare(stack / "bin/python", "-c", IMPORT_EVERYTHING.format(skip="-")).stdout.split()
    assert {"llama_cpp._ggml", "llama_cpp.llava_cpp", "llama_cpp.server.app"} <= set(imported)


def test_importing_does_not_start_hip(stack):
    script = IMPORT_EVERYTHING.format(skip="-") + "print(open('/proc/self/maps').read())"
    maps = bare(*on_virtual(stack, "gfx1100"), stack / "bin/python", "-c", script).stdout
    assert f"{stack}/lib/libllama.so" in maps
    assert "libamdhip64" not in maps


def test_a_removed_llava_function_points_to_its_successor(stack):
    script = "from llama_cpp import llava_cpp; llava_cpp.clip_model_load(b'', 0)"
    assert "Use llama_cpp.mtmd_cpp" in bare(stack / "bin/python", "-c", script, check=False).stdout


@pytest.mark.full
def test_every_python_from_the_minimum_on_can_import_them(channel, tmp_path):
    variants = Variants.load(ROOT)
    oldest = variants.values(variants.default_rocm)["python_min"]
    search = MICROMAMBA, "search", "--json", "--override-channels", "-c", conda_forge()
    found = json.loads(run(*search, f"python>={oldest}").stdout)["result"]["pkgs"]
    released = [r["version"] for r in found if r["version"].replace(".", "").isdigit()]
    minors = sorted({version.rpartition(".")[0] for version in released})
    assert oldest in minors
    for minor in minors:
        prefix = tmp_path / minor
        created = micromamba_create(
            prefix, channel, "llama-cpp-python", f"python={minor}", check=False
        )
        if created.returncode and minor == minors[-1]:
            # conda-forge takes a while to rebuild for a new Python.
            assert micromamba_create(
                prefix, channel, "numpy", "jinja2", f"python={minor}", check=False
            ).returncode
            pytest.skip(
                f"passed up to Python {minors[-2]}; conda-forge lacks numpy or jinja2 for {minor}"
            )
        assert created.returncode == 0, created.stdout
        script = IMPORT_EVERYTHING.format(skip=".server")
        assert "llama_cpp.mtmd_cpp" in bare(prefix / "bin/python", "-c", script).stdout
        shutil.rmtree(prefix)
