"""How fast the virtual GPU runs a model, on two cores.

    env/bin/python bench/vgpu_benchmark.py MODEL.gguf [--gfx G]

The environment needs llama-cpp-python and rocm-vgpu.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

CORES, TOKENS = 2, 7


def measure(model: Path, trace: Path) -> None:
    from llama_cpp import Llama

    llm = Llama(str(model), n_gpu_layers=-1, n_ctx=256, verbose=False)
    tokens = llm.generate(llm.tokenize(b"The capital of France is"), temp=0)
    next(tokens)  # The prompt.
    with trace.open() as dispatches:
        dispatches.read()
        seconds = []
        for _ in range(TOKENS):
            start = time.perf_counter()
            next(tokens)
            seconds.append(time.perf_counter() - start)
        instructions = sum(json.loads(line)["instructions"] for line in dispatches)
    if not instructions:
        sys.exit("No kernel ran on the virtual GPU.\nFix: install the rocm-<gfx> of --gfx")
    print(f"{instructions / sum(seconds) / 1e6:.1f} million wave instructions a second")
    print(f"{instructions / TOKENS / 1e6:.0f} million for each token")
    print(f"{statistics.median(seconds):.2f} s for the median token, {max(seconds):.2f} s at most")


def main() -> int:
    parser = argparse.ArgumentParser(description="How fast the virtual GPU runs a model.")
    parser.add_argument("model", type=Path, metavar="MODEL.gguf")
    parser.add_argument("--gfx", default="gfx1100", metavar="G", help="(default: %(default)s)")
    parser.add_argument("--inside", type=Path, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.inside:
        measure(arguments.model, arguments.inside)
        return 0
    launcher = Path(sys.prefix, "bin/rocm-vgpu")
    if not arguments.model.is_file():
        parser.error(f"{arguments.model} is not a file")
    if not launcher.exists():
        parser.error("run this with the Python of an environment that has rocm-vgpu")
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:CORES])
    with tempfile.TemporaryDirectory() as folder:
        trace = f"{folder}/trace.jsonl"
        under = [str(launcher), f"--gfx={arguments.gfx}", f"--trace={trace}", "--"]
        again = [sys.executable, __file__, f"--inside={trace}", *sys.argv[1:]]
        return subprocess.call(under + again)


if __name__ == "__main__":
    sys.exit(main())
