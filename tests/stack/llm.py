"""Runs the real model through llama-cpp-python, and reads what the virtual GPUs got."""

from user import bare, dispatches, on_virtual

COMPLETE = """
import sys
from llama_cpp import Llama
llm = Llama(sys.argv[1], n_gpu_layers=int(sys.argv[2]), verbose=sys.argv[4] == "True")
print("TEXT", llm(sys.argv[3], max_tokens=4, temperature=0)["choices"][0]["text"])
"""
BY_LAYER, BY_TENSOR = 1, 3  # Of enum llama_split_mode.
PROMPT = "The capital of France is"
# ggml sends a batch of this size to any GPU, even with no layer offloaded.
LONG_PROMPT = "Lyon, Nice and Lille are large cities in the same country. " * 10 + PROMPT


def complete(
    prefix, model, *, under=(), layers=-1, prompt=PROMPT, first="", verbose=True, **options
):
    command = prefix / "bin/python", "-c", first + COMPLETE, model, layers, prompt, verbose
    return bare(*under, *command, **options).stdout


def tracing(stack, machine, trace):
    """`machine` is the targets, then any faults."""
    gfx, *faults = machine.split()
    options = (f"--fault={fault}" for fault in faults)
    return on_virtual(stack, gfx, "--no-execute", "--trace", trace, *options)


def kernels_run(trace):
    """Without the runtime's own copies and fills."""
    return [d for d in dispatches(trace) if not d["kernel"].startswith("__amd_rocclr")]


def assert_offloaded(output, trace, device=0):
    assert "offloaded 31/31 layers to GPU" in output
    ran = kernels_run(trace)
    assert any("mul_mat" in d["kernel"] for d in ran)
    assert {(d["device"], d["code_gfx"]) for d in ran} == {(device, "gfx1100")}
