"""A model that outlives main. By then HIP, which ggml loads at run time, is gone."""

import os
from pathlib import Path

import pytest

from stack.llm import BY_LAYER, BY_TENSOR
from user import bare, on_virtual, run

PROGRAMS = Path(__file__).with_name("programs")
IN_PYTHON = """
import ctypes, sys
sys.exit(ctypes.CDLL(sys.argv[1]).load_and_use(sys.argv[2].encode(), *map(int, sys.argv[3:])))
"""
# glibc then overwrites all that is freed, so that a later read of it shows.
SCRIBBLE = {"MALLOC_PERTURB_": "165", "GLIBC_TUNABLES": "glibc.malloc.tcache_count=0"}


@pytest.fixture(scope="module")
def owners(stack, tmp_path_factory):
    """The start of a command line, by where the global is."""
    folder, compiler = tmp_path_factory.mktemp("owners"), os.environ.get("CXX", "c++")
    owner, main = folder / "owner.o", PROGRAMS / "global_owner_main.cpp"
    flags = "-Wall", "-Wextra", "-Werror", "-fPIC", f"-I{stack}/include"
    run(compiler, *flags, "-c", PROGRAMS / "global_owner.cpp", "-o", owner)
    libraries = f"-L{stack}/lib", f"-Wl,-rpath,{stack}/lib", "-lllama", "-lggml", "-lggml-base"
    library = folder / "libowner.so"
    run(compiler, "-shared", owner, *libraries, "-o", library)
    run(compiler, main, owner, *libraries, "-o", folder / "program")
    run(compiler, main, library, *libraries, "-o", folder / "linked")
    return {
        "program": [folder / "program"],
        "linked library": [folder / "linked"],
        "opened library": [stack / "bin/python", "-c", IN_PYTHON, library],
    }


@pytest.mark.parametrize(
    ("owner", "gpus", "layers", "split"),
    [
        ("program", "gfx1100", 0, BY_LAYER),
        ("program", "gfx1100", 99, BY_LAYER),
        ("program", "gfx1100,gfx1100", 99, BY_TENSOR),
        ("linked library", "gfx1100", 99, BY_LAYER),
        ("opened library", "gfx1100", 99, BY_LAYER),
    ],
)
def test_a_global_frees_its_model_and_context_at_exit(
    stack, model, owners, owner, gpus, layers, split
):
    under = on_virtual(stack, gpus, "--no-execute")
    output = bare(*under, *owners[owner], model, layers, split, env=SCRIBBLE).stdout
    assert f"offloaded {min(layers, 31)}/31 layers to GPU" in output
    assert "freed, with the CPU" in output
