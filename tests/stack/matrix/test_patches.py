"""The default tests build ggml-hip for one ROCm version. Our patches must suit the others too."""

import shutil

import pytest

from matrix_cases import VARIANTS
from stack.sdist import GGML, unpack
from user import LAUNCHER, ROOT, micromamba_create, run

HEADERS = "hip-devel", "hipblas", "hip-kernel-loader"
OURS = ROOT / "packages/ggml-guard/ggml", ROOT / "recipes/ggml-hip"


@pytest.mark.full
@pytest.mark.parametrize("rocm", sorted({*VARIANTS.rocm_versions} - {VARIANTS.default_rocm}))
def test_the_patched_backend_compiles_with_these_headers(rocm, dev, tmp_path):
    run(LAUNCHER, "build", "--rocm", rocm, *HEADERS, cwd=tmp_path, timeout=None)
    prefix = tmp_path / "env"
    micromamba_create(prefix, tmp_path / "channel", f"rocm-version={rocm}", *HEADERS)
    source = unpack(rocm, tmp_path, GGML)
    for patch in sorted(ROOT.glob("recipes/ggml-hip/patches/*")):
        run("git", "apply", patch, cwd=source)

    compiler = dev / "bin/hip-clang++", "-x", "hip", "--offload-host-only", "-fsyntax-only"
    # Not --hip-path, which would put these headers behind the compiler's own.
    folders = [f"-I{folder}" for folder in (prefix / "include", "include", "src", *OURS)]
    # HIP 6 takes the last from an older clang than this one.
    macros = "-DGGML_USE_HIP", "-DGGML_HIP_NO_VMM", "-D__AMDGCN_WAVEFRONT_SIZE=64"
    unit = "--trace-includes", "src/ggml-cuda/ggml-cuda.cu"
    # With the recipe's options, and without them, as a user may choose.
    for options in (["-DGGML_CUDA_NO_PEER_COPY", "-DGGML_HIP_GRAPHS"], []):
        included = run(*compiler, *folders, *macros, *options, *unit, cwd=source / GGML).stdout
        assert f"{prefix}/include/hip/hip_runtime.h" in included
    shutil.rmtree(tmp_path)
