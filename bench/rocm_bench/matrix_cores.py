"""How much of a prompt runs on matrix cores, and in how many instructions."""

from collections.abc import Iterator
from itertools import product

from rocm_bench.results import Figure, Target
from rocm_bench.traces import Work, work_of
from rocm_bench.workshop import BINDINGS, MATRIX_TARGETS, Workshop
from rocm_stack.system.console import say
from rocm_stack.system.process import output_of

_PROMPT = "--n-prompt", "512", "--n-gen", "0"
_WEIGHTS = "F16", "BF16", "Q4_K_M"
# llama.cpp's default, and llama-cpp-python's.
_ATTENTION = {"flash": "on", "plain": "off"}
_GOALS = {("gfx1201", "F16"): 0.2}


def matrix_share(work: Work) -> float:
    """The percentage of all multiply-adds that are in kernels which ran a matrix instruction."""
    sums = {False: 0, True: 0}
    for counts in work.values():
        matrix = counts["matrix_multiply_adds"]
        sums[matrix > 0] += matrix + counts["vector_multiply_adds"]
    return 100 * sums[True] / sum(sums.values())


def _millions(work: Work) -> float:
    return sum(counts["instructions"] for counts in work.values()) / 1e6


def matrix_cores(shop: Workshop) -> Iterator[Figure]:
    models = {kind: shop.scratch / f"{kind}.gguf" for kind in _WEIGHTS}
    for kind, file in models.items():
        output_of([shop.stack / "bin/llama-quantize", "--allow-requantize", shop.model, file, kind])
    for gfx, kind, attention in product(MATRIX_TARGETS, _WEIGHTS, _ATTENTION):
        options = "--model", models[kind], *_PROMPT, "--flash-attn", _ATTENTION[attention]
        program = shop.environment(BINDINGS, f"rocm-{gfx}") / "bin/llama-bench"
        name, enough = f"{gfx}, {kind}, {attention} attention", Target(95, at_least=True)
        say(f"Tracing {name}")
        ours = work_of(shop, gfx, [program, *options])
        peer = work_of(shop, gfx, [*shop.upstream_llama_bench, *options])
        yield Figure(
            f"{name}: on matrix cores", "%", matrix_share(ours), matrix_share(peer), enough
        )
        goal = Target(_GOALS.get((gfx, kind), 1), of_peer=True)
        details = {"our_kernels": ours, "peer_kernels": peer}
        yield Figure(f"{name}: instructions", "M", _millions(ours), _millions(peer), goal, details)
