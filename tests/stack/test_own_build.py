"""A user's own build of llama-cpp-python, in the development environment."""

import pytest

from rocm_stack.config.variants import Variants
from stack.llm import assert_offloaded, complete, tracing
from user import ROOT, activated, micromamba_create, on_virtual


@pytest.mark.full
def test_pip_builds_it_with_hip_and_no_other_setting(channel, model, tmp_path, trace):
    prefix, specs = tmp_path / "env", ("hipcc", "hip-devel", "hipblas", "rocm-gfx1100", "pip")
    micromamba_create(prefix, channel, *specs, "rocm-vgpu")
    version = Variants.load(ROOT).shared_keys["llama_cpp_python_version"]
    pip = "pip", "install", "--no-cache-dir", "--no-binary", "llama-cpp-python"
    spec = f"llama-cpp-python=={version}"
    activated(prefix, "env", "CMAKE_ARGS=-DGGML_HIP=on", *pip, spec, timeout=None)

    # The environment has our libggml too, which the user's build must not take for its own.
    maps = "import llama_cpp; print(open('/proc/self/maps').read())\n"
    output = complete(prefix, model, under=tracing(prefix, "gfx1100", trace), first=maps)
    assert_offloaded(output, trace)
    assert "llama_cpp/lib/libggml-hip" in output and f"{prefix}/lib/libggml" not in output
    assert "TEXT  Paris" in complete(prefix, model, under=on_virtual(prefix, "gfx1100"))
