"""What our patches to CuPy call. It is installed as cupy_backends._rocm_stack."""

import ctypes
import subprocess
from functools import cache
from pathlib import Path
from typing import NoReturn

# Not resolved: this file may be a link into a package cache.
PREFIX = Path(__file__).absolute().parents[4]
HIPCC = PREFIX / "bin/hipcc"

_NO_DEVICE = 100
# hipRTC takes an installed clang's headers by itself, and two copies would hide those after them.
_INSTALLED = max(PREFIX.glob("lib/clang/*/include/stddef.h"), default=None)
_CLANG = _INSTALLED.parent.relative_to(PREFIX) if _INSTALLED else "lib/cupy-hip/include"
# In the order that hipcc has them, each by something that it holds.
_HEADER_FOLDERS = (
    "include/hip",
    f"{_CLANG}/cuda_wrappers/new",
    "lib/gcc/*/*/include/c++/cstddef",
    "lib/gcc/*/*/include/c++/*-linux-gnu/bits",
    "lib/gcc/*/*/include/c++/backward/binders.h",
    f"{_CLANG}/stddef.h",
    "*-linux-gnu/sysroot/usr/include/stdio.h",
)


@cache
def header_folders() -> tuple[str, ...]:
    folders = []
    for pattern in _HEADER_FOLDERS:
        if not (found := max(PREFIX.glob(pattern), default=None)):
            raise RuntimeError(
                f"CuPy compiles with the headers at {PREFIX / pattern}, which are missing.\n"
                "Fix: conda install --force-reinstall cupy-hip hip-devel "
                "libstdcxx-devel_linux-64 sysroot_linux-64"
            )
        folders.append(str(found.parent))
    return tuple(folders)


def hipcc() -> str:
    if not HIPCC.exists():
        raise RuntimeError(
            "This kernel is to be compiled by hipcc, which is not in the environment.\n"
            "Fix: conda install hipcc"
        )
    return str(HIPCC)


@cache
def require_kernels(device: int) -> None:
    problem_on = ctypes.CDLL(str(PREFIX / "lib/libcupy-hip.so")).cupy_hip_problem
    problem_on.restype = ctypes.c_char_p
    if problem := problem_on(device):
        raise RuntimeError(problem.decode(errors="replace"))


def advice(status: int) -> str:
    """What to add to the text of one of HIP's errors."""
    return f"\n{_why_no_gpu()}" if status == _NO_DEVICE else ""


@cache
def _why_no_gpu() -> str:
    """The doctor knows what HIP does not tell: permissions, containers, variables."""
    try:
        command = [str(PREFIX / "bin/rocm-doctor"), "explain"]
        doctor = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, errors="replace"
        )
    except OSError:
        return "Fix: run rocm-doctor"
    return doctor.stdout.strip() or "Fix: run rocm-doctor"


def forked() -> NoReturn:
    raise RuntimeError(
        "This process was forked after its parent had started the GPU runtime, which does not "
        "survive a fork.\n"
        'Fix: start the process with multiprocessing.get_context("spawn")'
    )


def no_profiler() -> NoReturn:
    raise NotImplementedError(
        "Starting and stopping the profiler needs roctracer, which rocm-stack does not have.\n"
        "Fix: time the code with cupyx.profiler.benchmark"
    )
