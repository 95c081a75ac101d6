"""The whole stack for the targets whose ggml-hip is built in full. The default is in test_model."""

import shutil
from functools import cache

import pytest

from matrix_cases import VARIANTS
from stack.tokens import compare
from user import LAUNCHER, bare, dispatches, on_virtual, run

pytestmark = pytest.mark.full

CASES = [(rocm, t.name) for t in VARIANTS.targets.values() for rocm in t.model_tested]
GENERATE = """
import sys, llama_cpp
llama_cpp.Llama(sys.argv[1], n_gpu_layers=-1)("Lyon is a city. " * 20, max_tokens=2)
"""


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("offload")

    @cache
    def install(rocm):
        # In two steps, as someone does who adds a card.
        first, *others = [gfx for version, gfx in CASES if version == rocm]
        for gfx in filter(None, [first, ",".join(others)]):
            options = "--rocm", rocm, "--gfx", gfx, "--prefix", rocm
            specs = "llama-cpp-python", "rocm-vgpu"
            run(LAUNCHER, "install", *options, *specs, cwd=folder, timeout=None)
        return folder / rocm

    yield install
    shutil.rmtree(folder)


@pytest.mark.parametrize(
    ("rocm", "gpus"), [*CASES, ("7.2", "gfx1100,gfx1031"), ("7.2", "gfx1031,gfx1100")]
)
def test_every_layer_is_offloaded_to_code_of_each_gpus_own(installed, model, tmp_path, rocm, gpus):
    prefix, trace = installed(rocm), tmp_path / "trace.jsonl"
    under = on_virtual(prefix, gpus, "--no-execute", "--trace", trace)
    output = bare(*under, prefix / "bin/python", "-c", GENERATE, model).stdout
    assert "offloaded 31/31 layers to GPU" in output
    ran = {(d["device"], d["code_gfx"]) for d in dispatches(trace) if "mul_mat" in d["kernel"]}
    assert ran == set(enumerate(gpus.split(",")))


@pytest.mark.parametrize(
    ("rocm", "gfx"), [(rocm, gfx) for rocm, gfx in CASES if VARIANTS.targets[gfx].virtual_ggml]
)
def test_the_tokens_are_the_cpus(installed, model, tmp_path, rocm, gfx):
    compare(installed(rocm), gfx, model, tmp_path).assert_same()
