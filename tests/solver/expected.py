"""What a whole, unmixed stack consists of."""

import re

NATIVE = (
    *("rocm-version", "rocr-runtime", "rocm-comgr", "hip-runtime-amd", "hip-kernel-loader"),
    *("rocm-compat", "rocm-doctor", "roctx", "rocblas", "hipblas", "hipblas-common"),
    *("ggml", "ggml-hip"),
)
# The same for any ROCm version.
NEUTRAL = (
    *("ggml", "ggml-backend-tests", "rocm-compat", "rocm-doctor", "rocm-vgpu"),
    *("repack", "debian-licenses", "llama.cpp-page", "llama.cpp-convert", "whisper.cpp-convert"),
)
LLAMA = ("llama.cpp", "llama-cpp-python")


def kernel_packages(targets):
    per_target = {
        f"{kind}-{t}" for kind in ("rocm", "ggml-hip", "rocblas-tensile") for t in targets
    }
    if on_rdna_4 := {f"hipblaslt-base-{t}" for t in targets if t.startswith("gfx12")}:
        per_target |= {*on_rdna_4, "libhipblaslt"}
    return per_target | ({"rocblas-tensile-common"} if targets else set())


def assert_stack(user, targets, rocm=None):
    """Our bindings, one ROCm version, and the kernels of just these targets."""
    installed, builds = user.installed, user.builds
    by_target = {name for name in builds if re.search("gfx|tensile|hipblaslt", name)}
    assert by_target == kernel_packages(targets)
    rocm = rocm or installed["rocm-version"]["version"]
    assert installed["rocm-version"]["version"] == rocm
    for name in {*NATIVE, *LLAMA, *kernel_packages(targets)} - {*NEUTRAL, "rocm-version"}:
        assert builds[name].startswith(f"rocm{rocm.replace('.', '')}_h"), (name, builds[name])
