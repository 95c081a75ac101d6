"""llama.cpp as its own manual builds it, with none of our patches or flags."""

import os
from collections.abc import Sequence
from pathlib import Path

from rocm_bench.search_paths import remove_rpath
from rocm_stack.system.cache import Cache
from rocm_stack.system.console import say
from rocm_stack.system.process import output_of

TOOLS = "hipcc", "hip-devel", "hipblas", "ccache", "cmake", "ninja"
# None of these changes the code that runs on a GPU, or its choice of kernels.
_OPTIONS = (
    "-DLLAMA_OPENSSL=OFF",
    "-DCMAKE_SKIP_RPATH=ON",
    *(f"-DCMAKE_{language}_COMPILER_LAUNCHER=ccache" for language in ("C", "CXX", "HIP")),
)


def build_llama_bench(source: Path, tools: Path, targets: Sequence[str], cache: Cache) -> Path:
    """`tools` is an environment with TOOLS. The libraries are left beside the program."""
    say(f"Compiling upstream's llama.cpp for {', '.join(targets)}. That prints nothing.")
    variables = {
        "PATH": f"{tools / 'bin'}:{os.defpath}",
        "CC": "x86_64-conda-linux-gnu-gcc",
        "CXX": "x86_64-conda-linux-gnu-g++",
        "HIPCXX": "hip-clang++",
        "ROCM_PATH": str(tools),
        "LDFLAGS": f"-Wl,-rpath-link,{tools / 'lib'}",
        "GIT_CEILING_DIRECTORIES": str(source.parent),
        "CCACHE_DIR": str(cache.root / "ccache"),
        "CCACHE_MAXSIZE": "10G",
        "CCACHE_COMPILERCHECK": "%compiler% --version",
    }
    build = source / "build"
    manual = "-DGGML_HIP=ON", f"-DGPU_TARGETS={';'.join(targets)}", "-DCMAKE_BUILD_TYPE=Release"
    output_of(["cmake", "-GNinja", f"-S{source}", f"-B{build}", *manual, *_OPTIONS], variables)
    jobs = f"--parallel={os.process_cpu_count()}"
    output_of(["cmake", "--build", build, jobs, "--target", "llama-bench"], variables)
    remove_rpath(*(file for file in (build / "bin").iterdir() if not file.is_symlink()))
    return build / "bin/llama-bench"
