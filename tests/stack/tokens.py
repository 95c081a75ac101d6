"""Compares what the real model computes on virtual GPUs with what it computes on the CPU."""

import json
import math
import operator
import re
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from stack.llm import kernels_run
from user import bare, on_virtual

GENERATE = Path(__file__).with_name("generate.py")
# On the CPU the best token leads by more than 1 at each step, so no tie is left to rounding.
PROMPT = "a b c d e f"
# From nine tokens on, ggml uses its batched kernels.
BATCHED_PROMPT = f"a b c d e f g h i j k l m n o p q r s t u v w x y z\n{PROMPT}"
# The largest and the root-mean-square error of any step's logits. With quantised weights ggml
# quantises the activations too, and the CPU's own errors then come close to the first pair.
QUANTISED, UNQUANTISED = (2.0, 0.6), (0.05, 0.01)
# With a KV cache of halves the GPU also adds in halves, which would hide far larger errors.
FLOAT_CACHE, ALL_FLOATS = {"type_k": 0, "type_v": 0}, (0.001, 0.0001)


@dataclass(frozen=True)
class Comparison:
    output: str
    kernels: list[dict]
    cpu: list[dict]
    exact: list[dict]  # On the CPU, with the same weights as F32.
    gpu: list[dict]

    def ran(self, name):
        return [kernel for kernel in self.kernels if name in kernel["kernel"]]

    def assert_same(self, tolerance=QUANTISED):
        gpu, cpu, exact = ([s["token"] for s in run] for run in (self.gpu, self.cpu, self.exact))
        errors = self.assert_close(tolerance)
        assert gpu == cpu == exact
        return errors

    def assert_close(self, tolerance):
        assert re.search(r"offloaded (\d+)/\1 layers to GPU", self.output)
        assert self.ran("mul_mat") and all(kernel["executed"] for kernel in self.kernels)
        steps = zip(self.gpu, self.exact, strict=True)
        differences = [[*map(operator.sub, a["logits"], b["logits"])] for a, b in steps]
        assert all(math.isfinite(value) for step in differences for value in step)
        largest = max(abs(value) for step in differences for value in step)
        spread = max(math.hypot(*step) / math.sqrt(len(step)) for step in differences)
        print(f"logits differ by at most {largest:.3f}, and by {spread:.3f} RMS")
        assert largest <= tolerance[0] and spread <= tolerance[1], "the logits differ"
        return float(f"{largest:.2g}"), float(f"{spread:.2g}")


@contextmanager
def requantised(prefix, model, kind, file):
    bare(prefix / "bin/llama-quantize", "--allow-requantize", model, file, kind)
    try:
        yield file
    finally:
        file.unlink()


def compare(prefix, gpus, model, folder, *, prompt=PROMPT, count=8, fault=None, **options):
    """The `options` are Llama's."""
    trace, steps = folder / "trace.jsonl", folder / "steps.json"

    def generate(file, under, layers, *tokens):
        keywords = {"model_path": str(file), "n_gpu_layers": layers, **options}
        if not layers:
            keywords.pop("split_mode", None)
        arguments = steps, prompt, count, json.dumps(keywords), *tokens
        output = bare(*under, prefix / "bin/python", GENERATE, *arguments).stdout
        return output, json.loads(steps.read_text())

    # With no GPU at all, since ggml would hand one a long prompt even with no layer on it.
    no_gpu = on_virtual(prefix, gpus, "--fault=no-gpu")
    with requantised(prefix, model, "F32", folder / "exact.gguf") as widened:
        _, exact = generate(widened, no_gpu, 0)
    # Then a near tie cannot send the runs different ways.
    tokens = [step["token"] for step in exact]
    _, cpu = generate(model, no_gpu, 0, *tokens)
    faults = [f"--fault={fault}"] if fault else []
    output, gpu = generate(model, on_virtual(prefix, gpus, "--trace", trace, *faults), -1, *tokens)
    return Comparison(output, kernels_run(trace), cpu, exact, gpu)
