"""Compiles some of CuPy's modules as its own build does, in the place of the wheel's.

Usage: compile_modules.py WHEEL_FOLDER MODULE... -- COMPILER_FLAG...
"""

import os
import re
import shlex
import subprocess
import sys
import sysconfig
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy

_DIRECTIVES = (
    "embedsignature=True,c_api_binop_methods=True,binding=False,warn.deprecated.IF=False,"
    "freethreading_compatible=True"
)
_MORE_SOURCES = {"cupy/cuda/thrust": ["ours/thrust_module.cpp"]}


def _constants() -> str:
    header = Path(sys.prefix, "include/hip/hip_version.h").read_text()
    parts = dict(re.findall(r"#define HIP_VERSION_(MAJOR|MINOR|PATCH) (\d+)", header))
    hip = int(parts["MAJOR"]) * 10**7 + int(parts["MINOR"]) * 10**5 + int(parts["PATCH"])
    return f"CUPY_HIP_VERSION={hip},CUPY_CUDA_VERSION=0,CUPY_USE_CUDA_PYTHON=False"


def _compile(module: str, wheel: Path, flags: Sequence[str]) -> None:
    def run(*command: str | Path) -> None:
        subprocess.run(command, check=True)

    run("cython", "--cplus", "-3", "-X", _DIRECTIVES, "-E", _constants(), f"{module}.pyx")
    compiler = ["ccache", os.environ["CXX"], *shlex.split(os.environ["CXXFLAGS"]), *flags]
    compiler += ['-DCYTHON_EXTERN_C=extern "C"', "-DNPY_TARGET_VERSION=NPY_2_0_API_VERSION"]
    compiler += [f"-I{sysconfig.get_path('include')}", f"-I{numpy.get_include()}"]
    sources = [f"{module}.cpp", *_MORE_SOURCES.get(module, ())]
    for source in sources:
        run(*compiler, "-c", source, "-o", f"{source}.o")
    (replaced,) = wheel.glob(f"{module}.*.so")
    libraries = ["-Wl,--as-needed", "-lcupy-hip", "-lamdhip64"]
    objects = [f"{source}.o" for source in sources]
    linker = [os.environ["CXX"], *shlex.split(os.environ["LDFLAGS"]), "-shared"]
    run(*linker, *objects, *libraries, "-o", replaced)


def main() -> None:
    end = sys.argv.index("--")
    (wheel, *modules), flags = sys.argv[1:end], sys.argv[end + 1 :]
    with ThreadPoolExecutor(int(os.environ["CPU_COUNT"])) as pool:
        [*pool.map(lambda module: _compile(module, Path(wheel), flags), modules)]


if __name__ == "__main__":
    main()
