"""A real model through llama-cpp-python, on the CPU and offloaded to virtual GPUs."""

import shutil

import pytest

from user import bare, dispatches, on_virtual

COMPLETE = """
import sys
from llama_cpp import Llama
llm = Llama(sys.argv[1], n_gpu_layers=int(sys.argv[2]), verbose=sys.argv[4] == "True")
print("TEXT", llm(sys.argv[3], max_tokens=4, temperature=0)["choices"][0]["text"])
"""
PROMPT = "The capital of France is"
# ggml sends a batch of this size to any GPU, even with no layer offloaded.
LONG_PROMPT = "Lyon, Nice and Lille are large cities in the same country. " * 10 + PROMPT


def complete(
    prefix, model, *, under=(), layers=-1, prompt=PROMPT, first="", verbose=True, **options
):
    command = prefix / "bin/python", "-c", first + COMPLETE, model, layers, prompt, verbose
    return bare(*under, *command, **options).stdout


def assert_offloaded(output, trace, device=0):
    assert "offloaded 31/31 layers to GPU" in output
    ran = [d for d in dispatches(trace) if not d["kernel"].startswith("__amd_rocclr")]
    assert any("mul_mat" in d["kernel"] for d in ran)
    assert {(d["device"], d["code_gfx"]) for d in ran} == {(device, "gfx1100")}


@pytest.fixture
def trace(tmp_path):
    return tmp_path / "trace.jsonl"


def tracing(stack, gfx, trace):
    return on_virtual(stack, gfx, "--no-execute", "--trace", trace)


def test_with_no_gpu_the_cpu_answers(stack, model):
    assert "TEXT  Paris" in complete(stack, model)


@pytest.mark.parametrize("prompt", [PROMPT, LONG_PROMPT], ids=["short", "long"])
def test_every_layer_is_offloaded(stack, model, trace, prompt):
    output = complete(stack, model, under=tracing(stack, "gfx1100", trace), prompt=prompt)
    assert_offloaded(output, trace)


def test_offloads_after_pips_torch_has_loaded_the_systems_libstdcxx(stack, model, pip_torch, trace):
    first = f"""
import sys
sys.path.insert(0, {str(pip_torch)!r})
import torch
(libstdcxx,) = {{line.split()[-1] for line in open("/proc/self/maps") if "libstdc++" in line}}
assert not libstdcxx.startswith(sys.prefix), libstdcxx
"""
    output = complete(stack, model, under=tracing(stack, "gfx1100", trace), first=first)
    assert_offloaded(output, trace)


@pytest.mark.parametrize("gpus", ["gfx1100,gfx1036", "gfx1036,gfx1100"])
def test_a_gpu_with_no_kernels_is_left_out(stack, model, trace, gpus):
    output = complete(stack, model, under=tracing(stack, gpus, trace), prompt=LONG_PROMPT)
    assert_offloaded(output, trace, device=gpus.split(",").index("gfx1100"))
    assert "Fix: conda install rocm-gfx1036" in output


@pytest.mark.parametrize("layers", [0, -1])
def test_with_only_such_a_gpu_a_long_prompt_runs_on_the_cpu(stack, model, trace, layers):
    under = tracing(stack, "gfx1036", trace)
    output = complete(stack, model, under=under, layers=layers, prompt=LONG_PROMPT, verbose=False)
    assert "TEXT  Paris" in output
    assert "Fix: conda install rocm-gfx1036" in output
    assert dispatches(trace) == []


def test_a_truncated_pack_is_named_and_the_cpu_answers(scratch_stack, model, trace):
    pack = scratch_stack / "lib/hip-kernels/gfx1100/libggml-hip.pack"
    start = pack.read_bytes()[:1_000_000]
    pack.unlink()
    pack.write_bytes(start)
    output = complete(scratch_stack, model, under=tracing(scratch_stack, "gfx1100", trace))
    assert f"{pack} is damaged" in output
    assert "--force-reinstall ggml-hip-gfx1100" in output
    assert "TEXT  Paris" in output


def test_a_backend_that_fails_to_load_is_reported(scratch_stack, model):
    (scratch_stack / "lib/libhip_kernel_loader.so.1").unlink()
    report = "libggml-hip.so: libhip_kernel_loader.so.1: cannot open"
    assert report in complete(scratch_stack, model, verbose=False)
    command = scratch_stack / "bin/llama-cli", "-m", model, "--single-turn", "-n", "1", "-p", "Hi"
    assert report in bare(*command).stdout


def test_backends_in_the_current_folder_are_not_loaded(stack, model, tmp_path):
    shutil.copy(stack / "lib/libggml-cpu-x64.so", tmp_path / "libggml-vulkan.so")
    output = complete(stack, model, cwd=tmp_path)
    assert f"loaded CPU backend from {stack}/lib/" in output
    assert "libggml-vulkan" not in output
