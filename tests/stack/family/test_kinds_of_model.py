"""More than plain generation agrees with the CPU on the virtual gfx1100."""

import json
import math
from concurrent.futures import ThreadPoolExecutor

import pytest

from stack.llm import kernels_run
from stack.servers import post, server
from stack.tokens import ALL_FLOATS, BATCHED_PROMPT, FLOAT_CACHE, PROMPT, compare, requantised
from user import bare, on_virtual

EMBED = """
import json, sys, llama_cpp
llm = llama_cpp.Llama(sys.argv[1], embedding=True, n_gpu_layers=int(sys.argv[2]), verbose=False)
print(json.dumps(llm.embed(sys.argv[3:], normalize=True)))
"""
TEXTS = "A cat sits on the mat.", "A kitten lies on a rug.", "The bank raised its interest rate."
Q8_0 = 8  # Of enum ggml_type.


def test_an_embedding_model(stack, embedder, trace):
    def embed(layers, *options):
        command = stack / "bin/python", "-c", EMBED, embedder, layers, *TEXTS
        output = bare(*on_virtual(stack, "gfx1100", *options), *command).stdout
        return json.loads(output.splitlines()[-1])

    cpu, gpu = embed(0, "--fault=no-gpu"), embed(-1, "--trace", trace)
    assert any("norm" in kernel["kernel"] for kernel in kernels_run(trace))
    assert max(map(math.dist, cpu, gpu)) < 0.01
    cat, kitten, bank = gpu
    assert math.dist(cat, kitten) + 0.2 < math.dist(cat, bank)


@pytest.mark.parametrize("prompt", [PROMPT, BATCHED_PROMPT], ids=["short", "batched"])
def test_a_mixture_of_experts(stack, experts, tmp_path, prompt):
    run = compare(stack, "gfx1100", experts, tmp_path, prompt=prompt, count=2, **FLOAT_CACHE)
    run.assert_same(ALL_FLOATS)
    assert run.ran("topk_moe")


def test_a_mixture_of_quantised_experts(stack, experts, tmp_path):
    with requantised(stack, experts, "Q8_0", tmp_path / "model.gguf") as file:
        run = compare(stack, "gfx1100", file, tmp_path, prompt=BATCHED_PROMPT, count=2)
    run.assert_same()
    assert run.ran("mul_mat_q") and run.ran("mm_ids_helper")


def test_a_quantised_cache_with_flash_attention(stack, model, tmp_path):
    options = {"flash_attn": True, "type_k": Q8_0, "type_v": Q8_0}
    run = compare(stack, "gfx1100", model, tmp_path, count=2, **options)
    run.assert_same()
    assert any(f"ggml_type{Q8_0}E" in kernel["kernel"] for kernel in run.ran("flash_attn"))


def test_parallel_requests_to_the_server(stack, model, trace, tmp_path):
    prompts = "The capital of France is", "a b c d e f", "1 2 3 4 5"

    def answers(*options):
        log, command = tmp_path / "log", (stack / "bin/llama-server", "-m", model, "--no-warmup")
        command += "--parallel", len(prompts), "-c", 768
        with (
            server(log, *on_virtual(stack, "gfx1100", *options), *command) as address,
            ThreadPoolExecutor(len(prompts)) as pool,
        ):
            requests = ({"prompt": each, "n_predict": 2, "temperature": 0} for each in prompts)
            return list(pool.map(lambda each: post(address, "/completion", json=each), requests))

    cpu, gpu = answers("--fault=no-gpu"), answers("--trace", trace)
    assert [answer["content"] for answer in gpu] == [answer["content"] for answer in cpu]
    assert gpu[0]["content"].startswith(" Paris")
    assert len({answer["id_slot"] for answer in gpu}) == len(prompts)
    assert any("mul_mat" in kernel["kernel"] for kernel in kernels_run(trace))
