"""ggml's host code picks a launch by the GPU's family, and its kernels are compiled for one."""

import os
import re
from functools import cache

import pytest

from matrix_cases import VARIANTS
from stack.sdist import GGML, unpack
from user import ROOT, run

ROCM = VARIANTS.default_rocm
FLAGS = 'source "$0" && kernel_flags "$1"'
# The host's number for a target is its name, read as hexadecimal.
QUESTION = """
#if GGML_CUDA_CC_IS_{family}((GGML_CUDA_CC_OFFSET_AMD + 0x{number}))
host_family "{family}"
#endif
#ifdef {family}
device_family "{family}"
#endif
"""


@pytest.fixture(scope="module")
def families(dev, tmp_path_factory):
    """For a target, what each side takes it for, with the recipe's flags."""
    source = unpack(ROCM, tmp_path_factory.mktemp("families"), GGML, "llama.cpp/LICENSE")
    header = source / GGML / "src/ggml-cuda/common.cuh"
    names = re.findall(r"#define GGML_CUDA_CC_IS_([RC]DNA\w*|GCN)\(", header.read_text())

    @cache
    def of(gfx):
        variables = {"GGML_KERNEL_FLAGS": VARIANTS.values(ROCM)["ggml_kernel_flags"]}
        script = ROOT / "recipes/shared/configure.sh"
        # Where bash looks for the scripts that it sources.
        variables["PATH"] = f"{script.parent}:{os.defpath}"
        flags = run("bash", "-c", FLAGS, script, gfx, cwd=source, env=variables).stdout.split()
        questions = (QUESTION.format(family=name, number=gfx.removeprefix("gfx")) for name in names)
        (source / "ask.hip").write_text(f'#include "{header}"\n' + "".join(questions))
        compiler = dev / "bin/hip-clang++", f"--offload-arch={gfx}", *flags, "-E", "-P"
        ggml = "-DGGML_USE_HIP", f"-I{GGML}/include", f"-I{GGML}/src"
        answers = run(*compiler, *ggml, "ask.hip", cwd=source).stdout
        return [set(re.findall(rf'{side}_family "(\w+)"', answers)) for side in ("host", "device")]

    return of


@pytest.mark.parametrize("target", VARIANTS.targets.values(), ids=lambda target: target.name)
def test_the_host_takes_a_target_for_the_family_that_its_code_is_compiled_for(families, target):
    host, _ = families(target.name)
    _, device = families(target.origins.get("ggml_from") or target.name)
    assert host
    assert device == host
