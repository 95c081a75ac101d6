"""Runs the real model through llama-cpp-python, and reads what the virtual GPUs got."""

from user import bare, dispatches, on_virtual

COMPLETE = """
import sys
from llama_cpp import Llama
llm = Llama(sys.argv[1], n_gpu_layers=int(sys.argv[2]), verbose=sys.argv[4] == "True")
print("TEXT", llm(sys.argv[3], max_tokens=4, temperature=0)["choices"][0]["text"])
"""
CROWDING = """
import ctypes, glob, sys, threading

def hip():
    return ctypes.CDLL(min(glob.glob(f"{glob.escape(sys.prefix)}/lib/libamdhip64.so.?")))

def leave_free(mib):
    free, total, taken = ctypes.c_size_t(), ctypes.c_size_t(), ctypes.c_void_p()
    assert hip().hipMemGetInfo(ctypes.byref(free), ctypes.byref(total)) == 0
    block = 2 << 20  # The runtime rounds up to this.
    size = (free.value - (mib << 20)) // block * block
    assert hip().hipMalloc(ctypes.byref(taken), ctypes.c_size_t(size)) == 0
    return taken

def attempt(function):
    try:
        function()
        print("WORKED", flush=True)
    except (ValueError, RuntimeError) as error:
        print(f"RAISED {type(error).__name__}: {error}\\nEND", flush=True)

def attempt_crowded_and_again(free_mib, function):
    taken = leave_free(free_mib)
    thread = threading.Thread(target=attempt, args=[function])
    thread.start()
    thread.join()
    assert hip().hipFree(taken) == 0
    print("AGAIN", end=" ")
    attempt(function)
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


def raised(output):
    """The exception alone, without what went to stderr."""
    assert "RAISED " in output, output
    return output.partition("RAISED ")[2].partition("\nEND")[0]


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
