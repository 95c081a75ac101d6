"""Compares what the real model computes on virtual GPUs with what it computes on the CPU."""

import json
import math
import operator
from dataclasses import dataclass
from pathlib import Path

from stack.llm import kernels_run
from user import bare, on_virtual

GENERATE = Path(__file__).with_name("generate.py")
# On the CPU the best token leads by more than 1 at each step, so no tie is left to rounding.
PROMPT = "a b c d e f"
# From nine tokens on, ggml uses its batched kernels.
BATCHED_PROMPT = f"a b c d e f g h i j k l m n o p q r s t u v w x y z\n{PROMPT}"
# The largest and the root-mean-square difference of any step's logits. Quantised activations
# turn a last bit into a whole step, so two runs on the CPU differ by half as much as the first.
QUANTISED, UNQUANTISED = (2.0, 0.6), (0.05, 0.01)


@dataclass(frozen=True)
class Comparison:
    output: str
    kernels: list[dict]
    cpu: list[dict]
    gpu: list[dict]

    def ran(self, name):
        return [kernel for kernel in self.kernels if name in kernel["kernel"]]

    def assert_same(self, tolerance=QUANTISED):
        assert "offloaded 31/31 layers to GPU" in self.output
        assert self.ran("mul_mat") and all(kernel["executed"] for kernel in self.kernels)
        assert [step["token"] for step in self.gpu] == [step["token"] for step in self.cpu]
        steps = zip(self.gpu, self.cpu, strict=True)
        differences = [[*map(operator.sub, a["logits"], b["logits"])] for a, b in steps]
        assert all(math.isfinite(value) for step in differences for value in step)
        largest = max(abs(value) for step in differences for value in step)
        spread = max(math.hypot(*step) / math.sqrt(len(step)) for step in differences)
        print(f"logits differ by at most {largest:.3f}, and {spread:.3f} in the mean square's root")
        assert largest <= tolerance[0] and spread <= tolerance[1], "the logits differ"


def compare(prefix, gpus, model, folder, *, prompt=PROMPT, count=8, flash_attn=False):
    trace, steps = folder / "trace.jsonl", folder / "steps.json"

    def generate(under, layers):
        keywords = {"model_path": str(model), "n_gpu_layers": layers, "flash_attn": flash_attn}
        arguments = steps, prompt, count, json.dumps(keywords)
        output = bare(*under, prefix / "bin/python", GENERATE, *arguments).stdout
        return output, json.loads(steps.read_text())

    # With no GPU at all, since ggml would hand one a long prompt even with no layer on it.
    _, cpu = generate(on_virtual(prefix, gpus, "--fault=no-gpu"), 0)
    output, gpu = generate(on_virtual(prefix, gpus, "--trace", trace), -1)
    return Comparison(output, kernels_run(trace), cpu, gpu)
