"""Records comgr's answers as HIP compiles its copy kernels, for src/compat/copy_kernels.cpp."""

import os
import subprocess
import sys
from pathlib import Path

from . import HelperError

_RECORDING = "lib/hip-kernels/{}/copy-kernels.recording"
# HIP compiles them for its first stream. At exit it would only complain of leaks.
_FIRST_STREAM = (
    "import ctypes, os, sys; "
    "os._exit(ctypes.CDLL(sys.argv[1]).hipStreamCreate(ctypes.byref(ctypes.c_void_p())) != 0)"
)


def record(hip: Path, prefix: Path, gfx: str) -> list[str]:
    recording = prefix / _RECORDING.format(gfx)
    recording.parent.mkdir(parents=True, exist_ok=True)
    # The code names its temporary folder, which should not be one of the build machine's own.
    variables = {"ROCM_COMPAT_RECORD": "1", "AMD_COMGR_CACHE": "0", "PATH": os.environ["PATH"]}
    on_gpu = "rocm-vgpu", f"--gfx={gfx}", "--no-execute", "--"
    status = subprocess.call([*on_gpu, sys.executable, "-c", _FIRST_STREAM, hip], env=variables)
    if status or not recording.exists():
        raise HelperError(f"HIP did not compile its copy kernels on a virtual {gfx}")
    return [f"{recording.name}: the source of HIP's copy kernels, and comgr's code for them"]
