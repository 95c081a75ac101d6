"""A model never runs on the CPU in silence: not from Python, and not from the tools."""

import shlex

import pytest

from stack.llm import COMPLETE, PROMPT, complete, kernels_run, tracing
from user import bare

REQUIRE = {"ROCM_STACK_REQUIRE_GPU": "1"}
NO_GPU = "No GPU is usable"
HINT = "was given no GPU layers"
# A model is loaded twice, and each message must come once.
TWICE = """
import sys, llama_cpp
llama_cpp.Llama(sys.argv[1], n_gpu_layers=int(sys.argv[2]), verbose=False)
"""
CAUSES = [
    ("gfx1031", {}, "Fix: conda install rocm-gfx1031"),
    ("gfx803", {}, "rocm-gfx803 rocm-version=6.4"),
    ("gfx1100 no-gpu", {}, "no AMD GPU"),
    ("gfx1100 no-access", {}, "/dev/kfd: Permission denied"),
    ("gfx1100 no-kfd container", {}, "--device /dev/kfd"),
    ("gfx1100 wsl", {}, "WSL2 is not supported"),
    ("gfx1100", {"CUDA_VISIBLE_DEVICES": ""}, "unset CUDA_VISIBLE_DEVICES"),
    ("gfx1100", {"HSA_OVERRIDE_GFX_VERSION": "11"}, "unset HSA_OVERRIDE_GFX_VERSION"),
    ("gfx1031", {"HSA_OVERRIDE_GFX_VERSION": "11.0.0"}, "unset HSA_OVERRIDE_GFX_VERSION"),
]
NO_ATTENTION = "Virtual gfx1100 has no flash attention for this cache"
# The types are q8_0 and iq4_nl.
ODD_CACHE = """
import sys, llama_cpp
options = {"flash_attn": True, "type_k": 8, "type_v": 20}
llama_cpp.Llama(sys.argv[1], n_gpu_layers=-1, verbose=False, **options)
"""
ASK_FOR_THE_CAUSE = """
import ctypes, os, signal, sys
llama, out = ctypes.CDLL(sys.prefix + "/lib/libllama.so"), os.dup(1)
llama.ggml_guard_no_gpu_cause.restype = ctypes.c_char_p
llama.llama_backend_init()
signal.signal(signal.SIGCHLD, signal.SIG_IGN)
for descriptor in sys.argv[1:]:
    os.close(int(descriptor))
os.write(out, b"CAUSE " + llama.ggml_guard_no_gpu_cause())
"""
TOOLS = {
    "llama-cli": ("--single-turn", "-n", "2", "-p", PROMPT),
    "llama-bench": ("-p", "0", "-n", "2", "-r", "1"),
}


@pytest.fixture
def python(stack, model, trace):
    def ask(machine, **options):
        under = tracing(stack, machine, trace)
        return complete(stack, model, under=under, verbose=False, **options)

    return ask


@pytest.fixture
def tool(stack, model, trace):
    def start(name, machine, *options, **variables):
        command = stack / "bin" / name, "-m", model, *TOOLS.get(name, ()), *options
        return bare(*tracing(stack, machine, trace), *command, env=variables, check=False)

    return start


@pytest.mark.parametrize(("machine", "variables", "cause"), CAUSES)
def test_python_warns_once_with_the_cause(python, trace, machine, variables, cause):
    output = python(machine, env=variables, first=TWICE)
    assert output.count(f"RuntimeWarning: {NO_GPU}, so the model runs on the CPU.") == 1, output
    assert output.count(cause) == 1, output
    assert "TEXT  Paris" in output
    assert kernels_run(trace) == []


def test_python_raises_if_a_gpu_is_required(python):
    output = python("gfx1031", env=REQUIRE, check=False)
    assert f"RuntimeError: {NO_GPU}, and ROCM_STACK_REQUIRE_GPU forbids the CPU." in output
    assert "Fix: conda install rocm-gfx1031" in output
    assert "TEXT" not in output


@pytest.mark.parametrize(("value", "refused"), [("TRUE", True), ("0", False), ("Off", False)])
def test_the_variable_is_read_as_people_write_it(python, value, refused):
    output = python("gfx1031", env={"ROCM_STACK_REQUIRE_GPU": value}, check=False)
    assert ("RuntimeError" in output, "TEXT  Paris" in output) == (refused, not refused)


def test_a_usable_gpu_with_no_layers_earns_one_hint(python):
    output = python("gfx1100", layers=0, first=TWICE, env=REQUIRE)
    assert output.count(f"hint: Virtual gfx1100 is usable, but the model {HINT}") == 1
    assert "n_gpu_layers=-1" in output
    assert "TEXT  Paris" in output


@pytest.mark.parametrize(("machine", "layers"), [("gfx1100", -1), ("gfx1100 no-gpu", 0)])
def test_whoever_gets_what_they_asked_for_hears_nothing(python, machine, layers):
    output = python(machine, layers=layers, env=REQUIRE)
    assert output.startswith("TEXT")
    assert "Fix" not in output


@pytest.mark.parametrize("name", TOOLS)
def test_a_tool_warns_once_with_the_cause(tool, name):
    result = tool(name, "gfx1031", "-ngl", "99")
    assert result.returncode == 0, result.stdout
    # llama-bench shows ggml's log before it, which has the cause too.
    _, warning = result.stdout.split("warning: ")
    assert warning.startswith(NO_GPU)
    assert warning.count("Fix: conda install rocm-gfx1031") == 1
    assert "compiled without" not in result.stdout


@pytest.mark.parametrize("name", [*TOOLS, "llama-server"])
def test_a_tool_fails_if_a_gpu_is_required(tool, name):
    port = ("--port", "0") if name == "llama-server" else ()
    result = tool(name, "gfx1100 no-access", *port, **REQUIRE)
    assert result.returncode == 1, result.stdout
    assert f"error: {NO_GPU}" in result.stdout
    assert "/dev/kfd: Permission denied" in result.stdout


def test_a_tool_that_is_given_no_layers_hints(tool):
    result = tool("llama-cli", "gfx1100", "-ngl", "0")
    assert (result.returncode, result.stdout.count(HINT)) == (0, 1), result.stdout


def test_a_tool_that_is_told_to_use_no_device_says_nothing(tool):
    result = tool("llama-cli", "gfx1031", "--device", "none", **REQUIRE)
    assert result.returncode == 0, result.stdout
    assert "Fix" not in result.stdout


def test_a_tool_warns_if_no_layer_fits(tool):
    result = tool("llama-cli", "gfx1100", "--fit-target", "100000")
    assert result.returncode == 0, result.stdout
    assert "warning: No layer fits in the free memory of Virtual gfx1100" in result.stdout


def test_python_warns_once_if_attention_runs_on_the_cpu(python):
    output = python("gfx1100", first=ODD_CACHE * 2)
    assert output.count(NO_ATTENTION) == 1, output
    assert f"<string>:4: RuntimeWarning: {NO_ATTENTION}, so attention runs on the CPU." in output
    assert "K is q8_0 with heads of 64, and V is iq4_nl with heads of 64.\nFix: " in output


def test_python_raises_if_attention_must_run_on_the_gpu(python):
    output = python("gfx1100", first=ODD_CACHE, env=REQUIRE, check=False)
    assert f"RuntimeError: {NO_ATTENTION}, and ROCM_STACK_REQUIRE_GPU forbids the CPU." in output
    assert "TEXT" not in output


@pytest.mark.parametrize(
    ("options", "on_the_cpu"),
    [
        ("-fa on -ctk q8_0 -ctv iq4_nl", True),
        # A quantised V switches flash attention on.
        ("-ctv iq4_nl", True),
        ("-fa on -ctk iq4_nl -ngl 10", True),
        ("-fa on -ctk q8_0 -ctv q4_0", False),
        # llama.cpp switches it off.
        ("-ctk iq4_nl", False),
    ],
)
def test_a_tool_warns_exactly_when_attention_runs_on_the_cpu(tool, trace, options, on_the_cpu):
    result = tool("llama-cli", "gfx1100", *options.split())
    assert result.returncode == 0, result.stdout
    assert result.stdout.count(f"warning: {NO_ATTENTION}") == on_the_cpu
    kernels = " ".join(dispatch["kernel"] for dispatch in kernels_run(trace))
    assert "mul_mat" in kernels
    assert ("flash_attn" in kernels or "soft_max" in kernels) != on_the_cpu


@pytest.mark.parametrize(("options", "status"), [("", 1), ("--no-kv-offload", 0)])
def test_a_tool_that_needs_the_gpu_refuses_only_attention_that_it_did_not_send_to_the_cpu(
    tool, options, status
):
    result = tool("llama-cli", "gfx1100", "-ctv", "iq4_nl", *options.split(), **REQUIRE)
    assert result.returncode == status, result.stdout
    assert result.stdout.count(f"error: {NO_ATTENTION}") == status


@pytest.fixture
def closing(stack, model, trace):
    """Starts Python after a shell's redirections, such as `2>&-`."""

    def start(machine, redirections, layers, first="", prefix=stack):
        command = prefix / "bin/python", "-c", first + COMPLETE, model, layers, PROMPT, False
        line = f"exec {shlex.join(map(str, command))} {redirections}"
        return bare(*tracing(prefix, machine, trace), "/bin/sh", "-c", line).stdout

    return start


@pytest.mark.parametrize(
    ("machine", "layers", "redirections", "first"),
    [
        ("gfx1100", 0, "2>&-", ""),
        ("gfx1100", 0, "", "import llama_cpp, sys; sys.stderr.close()"),
        ("gfx1031", -1, "2>&-", ""),
    ],
    ids=["hint", "hint, closed later", "warning"],
)
def test_with_stderr_closed_stdout_has_only_the_programs_own_text(
    closing, machine, layers, redirections, first
):
    output = closing(machine, redirections, layers, first)
    assert output.startswith("TEXT  Paris")
    assert "Fix" not in output


def test_with_stderr_closed_a_logged_error_stays_out_of_stdout(closing, scratch_stack):
    (loader,) = scratch_stack.glob("lib/libhip_kernel_loader.so.?")
    loader.unlink()
    assert closing("gfx1100", "2>&-", -1, prefix=scratch_stack).startswith("TEXT  Paris")


@pytest.mark.parametrize("closed", [[], [0], [0, 1, 2]], ids=str)
@pytest.mark.parametrize(
    ("machine", "cause"),
    [
        ("gfx1100 no-access", "/dev/kfd: Permission denied"),
        # Here it goes on to run programs of its own, and must find nothing wrong.
        ("gfx1100 memory-full", "CAUSE not using GPU 0: Its memory is full"),
    ],
)
def test_the_cause_is_right_with_sigchld_ignored_and_descriptors_closed(
    stack, trace, machine, cause, closed
):
    command = stack / "bin/python", "-c", ASK_FOR_THE_CAUSE, *closed
    output = bare(*tracing(stack, machine, trace), *command).stdout
    assert cause in output[output.index("CAUSE") :]
