"""For targets whose ggml-hip is not built in full: a few of its files, with the recipe's flags."""

import os
import shutil
from functools import cache

import pytest

from matrix_cases import VARIANTS, WHOLE
from repack.elf import Elf
from repack.offload_bundle import read_bundles
from stack.sdist import unpack
from user import LAUNCHER, ROOT, micromamba_create, run

pytestmark = pytest.mark.full

# Between them: dot products, matrix cores, half precision and wave reductions.
SAMPLES = ["mmq-instance-q4_1", "mmf-instance-ncols_1", "fattn-tile-instance-dkq320-dv256"]
FOLDER = "ggml/src/ggml-hip/CMakeFiles/ggml-hip.dir/__/ggml-cuda/template-instances"
OBJECTS = [f"{FOLDER}/{sample}.cu.o" for sample in SAMPLES]
COMPILE = 'source "$0" && configure_hip_kernels "$1" && ninja -C build "${@:2}"'
CASES = [
    (rocm, target.name)
    for rocm in VARIANTS.rocm_versions
    for target in VARIANTS.targets.values()
    if rocm in target.rocm
    and (rocm, target.name) not in WHOLE
    and not target.origins.get("ggml_from")
]


@pytest.fixture(scope="module")
def compile_samples(tmp_path_factory):
    folder = tmp_path_factory.mktemp("samples")

    @cache
    def set_up(rocm):
        run(LAUNCHER, "build", "--rocm", rocm, "hipcc", "hipblas", cwd=folder, timeout=None)
        tools = f"rocm-version={rocm}", "hipcc", "hipblas", "ccache", "cmake", "ninja"
        micromamba_create(folder / rocm / "env", folder / "channel", *tools)
        return folder / rocm / "env", unpack(rocm, folder / rocm)

    @cache
    def compile_for(rocm, gfx):
        prefix, source = set_up(rocm)
        variables = {
            **dict.fromkeys(["PREFIX", "BUILD_PREFIX"], str(prefix)),
            "GGML_KERNEL_FLAGS": VARIANTS.values(rocm)["ggml_kernel_flags"],
            "SRC_DIR": str(source),
            "CCACHE_DIR": str(folder / "ccache"),
            "PATH": f"{prefix}/bin:{ROOT}/recipes/shared:{os.environ['PATH']}",
            "CC": "x86_64-conda-linux-gnu-gcc",
            "CXX": "x86_64-conda-linux-gnu-g++",
        }
        script = ROOT / "recipes/shared/configure.sh"
        run("bash", "-c", COMPILE, script, gfx, *OBJECTS, cwd=source, env=variables)
        bundles = (read_bundles((source / "build" / name).read_bytes(), gfx) for name in OBJECTS)
        return [Elf(code) for (bundle,) in bundles for code in bundle.values()]

    yield compile_for
    shutil.rmtree(folder)


def kernels(code):
    return {symbol.name for symbol in code.dynamic_symbols() if symbol.name.endswith(".kd")}


@pytest.mark.parametrize(("rocm", "gfx"), CASES)
def test_samples_compile_to_the_kernels_that_the_host_library_launches(compile_samples, rocm, gfx):
    samples, reference = compile_samples(rocm, gfx), compile_samples(rocm, VARIANTS.default_gfx)
    assert [code.data[48] for code in samples] == [VARIANTS.targets[gfx].machine] * len(SAMPLES)
    assert all(map(kernels, samples))
    assert [*map(kernels, samples)] == [*map(kernels, reference)]
