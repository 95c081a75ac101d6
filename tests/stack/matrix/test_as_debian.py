"""However a program loads the libraries or holds its kernels, it works as with Debian's."""

import os
import subprocess
from itertools import product
from pathlib import Path

import pytest

from matrix_cases import VARIANTS
from repack.linking import patchelf
from stack.matrix.debian_oracle import debian_root
from user import LAUNCHER, micromamba_create, on_virtual, run

PROGRAMS = Path(__file__).with_name("programs")
GPUS = ("gfx1100",)
VERSIONS = VARIANTS.targets["gfx1100"].rocm
PRINTS = {
    "amdhip64": "1 2 3 4\n",
    "hiprtc": "compiled\n",
    "rocblas": "56 80 120 176\n",
    "hipblas": "56 80 120 176\n",
}
# Any two of the five choices meet in all four ways.
WAYS = [
    "",
    "dots thread",
    "global reopen",
    "global dots thread reopen",
    "after thread reopen",
    "after dots reopen",
    "after global thread",
    "after global dots",
]
LOADS_IN_CI = {
    ("7.2", "amdhip64", "global dots thread reopen", None),
    ("7.2", "hiprtc", "dots thread", "0"),
    ("7.2", "hiprtc", "after dots reopen", None),
    ("7.2", "rocblas", "global reopen", "1"),
    ("7.2", "hipblas", "dots thread", None),
    ("7.2", "hipblas", "after thread reopen", None),
}
BUILDS = {
    "plain": [],
    "compressed": ["--offload-compress"],
    "rdc": ["-fgpu-rdc"],
    "two-targets": ["--offload-arch=gfx1030"],
    "two-targets-compressed": ["--offload-arch=gfx1030", "--offload-compress"],
}
BUILDS_IN_CI = {("compressed", "program"), ("rdc", "static"), ("two-targets-compressed", "shared")}


def marked(*values, in_ci):
    name = "-".join(str(value).replace(" ", ",") for value in values)
    return pytest.param(GPUS, *values, marks=[] if in_ci else [pytest.mark.full], id=name)


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    program = tmp_path_factory.mktemp("load") / "load"
    flags = "-Wall", "-Wextra", "-Werror", "-pthread"
    run(os.environ.get("CC", "cc"), *flags, PROGRAMS / "load.c", "-o", program)
    patchelf(program, "--remove-rpath")
    return program


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """For comgr's cache."""
    return tmp_path_factory.mktemp("home")


def outcome(prefix, command, **variables):
    words = [str(word) for word in (*on_virtual(prefix, "gfx1100"), *command)]
    result = subprocess.run(words, env=variables, capture_output=True, text=True, timeout=600)
    return result.returncode, result.stdout, result.stderr


def assert_as_debian(prefix, rocm, command_for, expected, **variables):
    debian = debian_root(rocm)
    theirs = outcome(prefix, [*debian.loader, *command_for(debian.libraries)], **variables)
    assert theirs[:2] == (0, expected), theirs
    ours = outcome(prefix, command_for(prefix / "lib"), LD_LIBRARY_PATH=prefix / "lib", **variables)
    assert ours == (0, expected, "")


@pytest.mark.parametrize(
    ("gpus", "rocm", "library", "way", "deferred"),
    [
        marked(*case, in_ci=case in LOADS_IN_CI)
        for case in product(VERSIONS, PRINTS, WAYS, [None, "0", "1"])
    ],
)
def test_a_library_works_however_it_is_loaded(blas, load, home, rocm, library, way, deferred):
    def command_for(folder):
        names = [next(folder.glob(f"lib{name}.so.?")).name for name in ("amdhip64", library)]
        paths = [f"{folder}/../{folder.name}/{name}" for name in names]
        return [load, *(paths if "dots" in way else names), *way.split()]

    variables = {"HIP_ENABLE_DEFERRED_LOADING": deferred} if deferred else {}
    expected = PRINTS[library] * (2 if "reopen" in way else 1)
    assert_as_debian(blas, rocm, command_for, expected, HOME=home, **variables)


@pytest.fixture(scope="module")
def compilers(dev, tmp_path_factory):
    made = {VARIANTS.default_rocm: dev}

    def of(rocm):
        if rocm not in made:
            folder, specs = tmp_path_factory.mktemp("hipcc"), ("hipcc", "hip-devel", "rocm-vgpu")
            run(LAUNCHER, "build", "--rocm", rocm, *specs, cwd=folder, timeout=None)
            micromamba_create(folder / "env", folder / "channel", f"rocm-version={rocm}", *specs)
            made[rocm] = folder / "env"
        return made[rocm]

    return of


@pytest.mark.parametrize(
    ("gpus", "rocm", "build", "holder"),
    [
        marked(rocm, *how, in_ci=rocm == VARIANTS.default_rocm and how in BUILDS_IN_CI)
        for rocm, how in product(VERSIONS, product(BUILDS, ["program", "static", "shared"]))
    ],
)
def test_a_kernel_runs_however_it_is_built(compilers, gpus, home, rocm, build, holder, tmp_path):
    prefix = compilers(rocm)
    hipcc = prefix / "bin/hipcc", f"--offload-arch={gpus[0]}", "-fPIC", *BUILDS[build]
    run(*hipcc, "-c", PROGRAMS / "kernel.hip", "-o", tmp_path / "kernel.o")
    kernel = tmp_path / {"program": "kernel.o", "static": "libk.a", "shared": "libk.so"}[holder]
    if holder == "static":
        run(*prefix.glob("bin/*-gnu-ar"), "rc", kernel, tmp_path / "kernel.o")
    if holder == "shared":
        run(*hipcc, "-shared", tmp_path / "kernel.o", "-o", kernel)
        patchelf(kernel, "--remove-rpath")
    (tmp_path / "main.cpp").write_text('extern "C" int print(); int main() { return print(); }')
    run(*hipcc, "-c", tmp_path / "main.cpp", "-o", tmp_path / "main.o")
    run(*hipcc, tmp_path / "main.o", kernel, "-o", tmp_path / "main")
    patchelf(tmp_path / "main", "--remove-rpath")
    assert_as_debian(prefix, rocm, lambda _: [tmp_path / "main"], "42\n", HOME=home)


@pytest.mark.parametrize("rocm", VERSIONS)
@pytest.mark.full_for(f"^(?!{VARIANTS.default_rocm})")
def test_two_compressed_programs_that_share_a_cache_each_run_their_own_kernel(
    compilers, rocm, tmp_path
):
    """Here Debian's comgr 7.0 is no oracle: with it, the second prints the first one's number."""
    prefix, source = compilers(rocm), (PROGRAMS / "kernel.hip").read_text()
    for sign, expected in ("*", "42\n"), ("+", "13\n"):
        text = source.replace("factor * other", f"factor {sign} other")
        (tmp_path / "main.hip").write_text(text + "int main() { return print(); }")
        flags = "--offload-arch=gfx1100", "--offload-compress"
        run(prefix / "bin/hipcc", *flags, tmp_path / "main.hip", "-o", tmp_path / "main")
        assert outcome(prefix, [tmp_path / "main"], HOME=tmp_path) == (0, expected, "")
