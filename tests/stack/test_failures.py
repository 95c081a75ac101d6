"""A load or a batch that fails says why: when the GPU is full or crowded, and for a bad file."""

import pytest

from stack.llm import CROWDING, PROMPT, assert_offloaded, complete, kernels_run, raised, tracing
from user import bare

START = """
from llama_cpp import Llama, llama_chat_format

def load(path=sys.argv[1], **options):
    return Llama(path, n_gpu_layers=-1, verbose=False, **options)
"""
CROWDED = """
llm = load()
if sys.argv[3] == "warm":
    llm("red", max_tokens=2)
attempt_crowded_and_again(int(sys.argv[2]), lambda: llm("red green blue " * 30, max_tokens=2))
"""
MAKE_ROOM = "Fix: lower n_gpu_layers, n_ctx or n_batch"
FULL = "Its memory is full, so HIP cannot start work on it.\nFix: stop the programs"
# The tools that need no more than a model and a text.
TOOLS = {
    "llama-cli": "--single-turn -n 2 -p Hi",
    "llama-completion": "-no-cnv -n 2 -p Hi",
    "llama-bench": "-p 32 -n 2 -r 1",
    "llama-batched-bench": "-c 256 -npp 32 -ntg 2 -npl 1",
    "llama-perplexity": "-c 32 -b 32 --chunks 1 -f text",
    "llama-imatrix": "-c 32 -b 32 --chunks 1 -f text",
}


@pytest.fixture
def python(stack, model, trace, tmp_path):
    def start(program, *arguments):
        command = stack / "bin/python", "-c", CROWDING + START + program, model, *arguments
        return bare(*tracing(stack, "gfx1100", trace), *command, cwd=tmp_path).stdout

    return start


@pytest.mark.parametrize(
    ("program", "start"),
    [
        ("leave_free(100); attempt(load)", "ValueError: Failed to load model from file"),
        ("attempt(lambda: load(n_ctx=1 << 21))", "ValueError: Failed to create llama_context"),
    ],
    ids=["model", "context"],
)
def test_what_does_not_fit_raises_with_the_cause_and_a_fix(python, program, start):
    error = raised(python(program))
    assert error.startswith(start)
    assert "MiB on device 0: cudaMalloc failed: out of memory" in error
    assert error.splitlines()[-1].startswith(MAKE_ROOM)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        ("load('text')", "invalid magic characters"),
        ("load('half')", "model is corrupted or incomplete"),
        ("load(type_v=8)", "quantized V cache requires flash_attn"),
        ("load(split_mode=2)", "does not support split buffers"),
        ("load(lora_path='text')", "invalid magic characters"),
        (
            "load(chat_handler=llama_chat_format.Llava15ChatHandler(sys.argv[1], verbose=False))"
            ".create_chat_completion([])",
            "mtmd_init_from_file: error: Failed to load mmproj",
        ),
    ],
    ids=["no model", "truncated", "cache type", "row split", "adapter", "projector"],
)
def test_any_other_failed_load_raises_with_its_cause(python, model, tmp_path, call, cause):
    (tmp_path / "text").write_text("This is no model.")
    with model.open("rb") as file:
        (tmp_path / "half").write_bytes(file.read(4 << 20))
    error = raised(python(f"attempt(lambda: {call})"))
    assert cause in error
    assert error.splitlines()[-1].startswith("Fix: correct the file or the argument")


@pytest.mark.parametrize(("free_mib", "state"), [(4, "cold"), (0, "cold"), (0, "warm")])
def test_a_batch_on_a_crowded_gpu_raises_and_works_once_there_is_room(python, free_mib, state):
    output = python(CROWDED, free_mib, state)
    error = raised(output)
    assert error.startswith("RuntimeError: llama_decode returned -2")
    assert "GPU 0 is out of memory" in error
    assert error.splitlines()[-1].startswith(MAKE_ROOM)
    assert "AGAIN WORKED" in output


@pytest.mark.parametrize(
    ("name", "layers"),
    [
        pytest.param(name, layers, marks=[] if name == "llama-cli" else [pytest.mark.full])
        for name in TOOLS
        for layers in (0, 10, 99)
    ],
)
def test_with_a_full_gpu_a_tool_says_so_and_runs_on_the_cpu(
    stack, model, trace, tmp_path, name, layers
):
    (tmp_path / "text").write_text(f"{PROMPT} Paris. " * 30)
    options = "-ngl", layers, *TOOLS[name].split()
    command = stack / "bin" / name, "-m", model, *options
    output = bare(*tracing(stack, "gfx1100 memory-full", trace), *command, cwd=tmp_path).stdout
    label = "warning: No GPU is usable" if layers else "hint: This machine's GPU is not usable"
    assert FULL in output.partition(label)[2]
    assert kernels_run(trace) == []


def test_a_full_gpu_is_left_out_and_the_other_gets_the_model(stack, model, trace):
    output = complete(stack, model, under=tracing(stack, "gfx1100,gfx1100 memory-full=0", trace))
    assert f"warning: not using GPU 0: {FULL}" in output
    assert_offloaded(output, trace, device=1)
