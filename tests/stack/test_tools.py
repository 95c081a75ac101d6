"""The llama.cpp tools and the two servers, with the real model."""

import json

import pytest

from stack.servers import post, server
from user import bare, dispatches, on_virtual

QUESTION = "What is the capital of France?"


def test_llama_cli_answers(stack, model):
    options = "--single-turn", "--temp", "0", "-n", "16", "-p", QUESTION
    assert "Paris" in bare(stack / "bin/llama-cli", "-m", model, *options).stdout


def test_llama_bench_uses_the_gpu(stack, model, tmp_path):
    trace = tmp_path / "trace.jsonl"
    under = on_virtual(stack, "gfx1100", "--no-execute", "--trace", trace)
    options = "-p", "32", "-n", "2", "-r", "1", "-o", "jsonl"
    output = bare(*under, stack / "bin/llama-bench", "-m", model, *options).stdout
    results = [json.loads(line) for line in output.splitlines() if line.startswith("{")]
    assert len(results) == 2
    assert all("Virtual" in result["gpu_info"] for result in results)
    # Not any dispatch: HIP's own copies run even when the CPU computes.
    assert {d["code_gfx"] for d in dispatches(trace) if "mul_mat" in d["kernel"]} == {"gfx1100"}


def test_the_tools_name_the_package_for_a_gpu_with_no_kernels(stack):
    output = bare(*on_virtual(stack, "gfx1036"), stack / "bin/llama-cli", "--list-devices").stdout
    assert "Fix: conda install rocm-gfx1036" in output


def test_llama_quantize_makes_a_smaller_model(stack, model, tmp_path):
    smaller = tmp_path / "q4_0.gguf"
    bare(stack / "bin/llama-quantize", "--allow-requantize", model, smaller, "Q4_0")
    assert 0 < smaller.stat().st_size < model.stat().st_size


@pytest.mark.parametrize("program", ["llama-server --model", "python -m llama_cpp.server --model"])
def test_the_server_answers(stack, model, tmp_path, program):
    name, *options = program.split()
    command = stack / "bin" / name, *options, model
    request = {"prompt": "The capital of France is", "max_tokens": 4, "temperature": 0}
    with server(tmp_path / "log", *command, ready="/v1/models") as address:
        answer = post(address, "/v1/completions", json=request)
    assert answer["choices"][0]["text"].startswith(" Paris")
