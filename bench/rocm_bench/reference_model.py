"""Real models for tests and benchmarks, converted as the manual shows and kept in the cache."""

import os
import shutil
from collections.abc import Callable
from pathlib import Path

from rocm_stack.config.variants import Variants
from rocm_stack.system.cache import Cache
from rocm_stack.system.made_once import cached
from rocm_stack.system.process import output_of

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
_WANTED = "*.json", "*.txt", "model.safetensors"


def convert(prefix: Path, converter: str, repository: str, file: Path, *options: str) -> None:
    """`prefix` is an environment with the `converter` command."""
    source = file.parent / "source"
    patterns = (f"--include={pattern}" for pattern in _WANTED)
    download = ["download", repository, *patterns, f"--local-dir={source}"]
    # The tool's own modules must not reach another Python.
    variables = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    output_of([prefix / "bin/hf", *download], variables)
    output_of([prefix / "bin" / converter, source, f"--outfile={file}", *options], variables)
    shutil.rmtree(source)


def reference_model(variants: Variants, cache: Cache, converters: Callable[[], Path]) -> Path:
    """`converters` gives an environment with llama.cpp-convert, if one is needed."""
    sha256 = variants.values(variants.default_rocm)["llama_cpp_python_sha256"]

    def make(folder: Path) -> None:
        file = folder / "q8_0.gguf"
        convert(converters(), "llama-convert-hf-to-gguf", MODEL, file, "--outtype=q8_0")

    return cached(cache, f"smollm2-{sha256[:12]}", make) / "q8_0.gguf"
