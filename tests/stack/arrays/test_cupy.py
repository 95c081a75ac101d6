"""CuPy and HIP Python as their users meet them: with no activation and no variables."""

import shutil
from collections import Counter
from pathlib import Path

import pytest

from matrix_cases import VARIANTS
from stack.arrays import cupy_suite
from stack.maths.environments import environment
from user import LAUNCHER, bare, micromamba_create, on_virtual, run, scratch_copy

PROGRAMS = Path(__file__).with_name("programs")
ALL_RIGHT = "33 right"
FIRST_ARRAY = "import cupy; print(cupy.arange(4).sum())"


def python(prefix, *arguments, gfx="gfx1100", vgpu=(), **variables):
    command = *on_virtual(prefix, gfx, *vgpu), prefix / "bin/python", *arguments
    return bare(*command, env=variables, check=False, timeout=1800).stdout


@pytest.fixture
def home(tmp_path):
    """Else CuPy would find the account's, and the kernels of an earlier run."""
    return {"HOME": str(tmp_path)}


def test_it_computes_as_numpy_does_after_a_move_and_beside_another_rocm(arrays, tmp_path, home):
    (other := tmp_path / "other/include/hip").mkdir(parents=True)
    (other / "hip_fp16.h").write_text("#error another ROCm's header")
    with scratch_copy(arrays, tmp_path / "moved here") as moved:
        assert not (moved / "bin/hipcc").exists()
        output = python(moved, PROGRAMS / "like_numpy.py", ROCM_HOME=other.parents[1], **home)
        folders = python(
            moved,
            "-c",
            "from cupy._environment import _get_hipcc_include_dirs as f; print(*f(), sep='\\n')",
        )
    assert output == f"gfx1100: {ALL_RIGHT}\n"
    assert all(Path(folder).is_relative_to(moved) for folder in folders.splitlines())


@pytest.mark.full
def test_its_reductions_and_histograms_from_cub_compute_as_numpy_does(arrays, home):
    output = python(arrays, PROGRAMS / "like_numpy.py", CUPY_ACCELERATORS="cub", **home)
    assert output == f"gfx1100: {ALL_RIGHT}\n"


def test_hip_python_compiles_launches_and_calls_the_libraries_after_a_move(arrays, tmp_path):
    with scratch_copy(arrays, tmp_path / "moved") as moved:
        assert python(moved, PROGRAMS / "bindings.py") == "[0, 2, 8, 18, 32, 50, 72, 98]\n"


@pytest.mark.parametrize(
    ("gfx", "vgpu", "advice"),
    [
        (
            "gfx1031",
            (),
            "has no kernels for libcupy-hip in this environment.\nFix: conda install cupy-gfx1031",
        ),
        ("gfx1100", ("--fault", "no-access"), "/dev/kfd"),
    ],
)
def test_a_gpu_that_cannot_be_used_raises_with_the_cause(arrays, home, gfx, vgpu, advice):
    script = f"try: {FIRST_ARRAY}\nexcept RuntimeError as error: print('Raised:', error)"
    message = python(arrays, "-c", script, gfx=gfx, vgpu=vgpu, **home).partition("Raised:")[2]
    assert advice in message and "Fix: " in message


def test_with_no_gpu_it_imports_and_says_that_it_is_not_available(arrays, home):
    script = "import cupy, cupyx.distributed; print(cupy.is_available(), cupy.cuda.nccl.available)"
    assert python(arrays, "-c", script, vgpu=("--fault", "no-gpu"), **home) == "False False\n"


@pytest.mark.parametrize(
    ("statement", "lacking"),
    [
        ("from cupy.cuda.nccl import NcclCommunicator", "needs RCCL"),
        ("import cupyx.distributed as d; d.init_process_group(1, 0)", "needs RCCL"),
        ("import cupyx.profiler; cupyx.profiler.profile().__enter__()", "needs roctracer"),
        ("import cupy; cupy.RawKernel('', 'k', backend='nvcc').compile()", "conda install hipcc"),
        ("from hip import rccl; rccl.ncclGetVersion()", "librccl.so"),
    ],
)
def test_what_is_lacking_raises_where_it_is_used(arrays, home, statement, lacking):
    script = f"try: {statement}\nexcept Exception as error: print('Raised:', error)"
    assert lacking in python(arrays, "-c", script, **home).partition("Raised:")[2]


def test_managed_memory_holds_an_array_that_the_host_reads_in_place(arrays, home):
    script = """
import ctypes, cupy
cupy.cuda.set_allocator(cupy.cuda.malloc_managed)
squares = cupy.arange(4, dtype="int32") ** 2
cupy.cuda.Device().synchronize()
print(*(ctypes.c_int32 * 4).from_address(squares.data.ptr))"""
    assert python(arrays, "-c", script, **home) == "0 1 4 9\n"


def test_each_attribute_of_a_device_is_the_one_that_hip_has_by_that_name(arrays, home):
    script = """
import cupy
from hip import hip
hips = {n.lower()[18:]: v for n, v in hip.hipDeviceAttribute_t.__members__.items()}
hips["globalmemorybuswidth"] = hips["memorybuswidth"]
ours = {n.lower()[11:]: v for n, v in vars(cupy.cuda.runtime).items() if n[:11] == "cudaDevAttr"}
print([name for name in ours if ours[name] != hips[name]])
names = "WarpSize", "MaxThreadsPerBlock", "MultiProcessorCount"
print(*map(cupy.cuda.Device().attributes.get, names))"""
    assert python(arrays, "-c", script, **home) == "[]\n32 1024 48\n"


def test_a_forked_child_computes_or_is_told_to_spawn(arrays, home):
    script = """
import cupy, multiprocessing
def compute():
    try: print(cupy.asarray([1, 2]).get(), flush=True)
    except RuntimeError as error: print(str(error).splitlines()[-1], flush=True)
for way in "child", "parent", "child":
    child = multiprocessing.get_context("fork").Process(target=compute)
    compute() if way == "parent" else (child.start(), child.join())"""
    advice = 'Fix: start the process with multiprocessing.get_context("spawn")'
    lines = python(arrays, "-Wignore", "-c", script, **home).splitlines()
    assert lines == ["[1 2]", "[1 2]", advice]


def test_a_kernel_that_is_written_in_python_needs_no_compiler(arrays, home):
    assert python(arrays, "-Wignore", PROGRAMS / "jit_kernel.py", **home) == "[0. 1. 4. 9.]\n"


@pytest.mark.parametrize("first", ["cupy", "llama_cpp"])
def test_it_shares_a_process_with_llama_cpp(arrays, model, home, first):
    start = {"cupy": FIRST_ARRAY, "llama_cpp": "import llama_cpp; llama_cpp.llama_backend_init()"}
    script = f"""{start[first]}
import sys, cupy, llama_cpp
llm = llama_cpp.Llama(sys.argv[1], n_gpu_layers=2, n_ctx=32, verbose=False)
letter = llm("a b c d e f", max_tokens=1, temperature=0)["choices"][0]["text"]
print(letter, cupy.sort(cupy.array([3, 1, 2])), llama_cpp.llama_supports_gpu_offload())"""
    assert python(arrays, "-c", script, model, **home).endswith(" g [1 2 3] True\n")


def test_the_link_script_computes_with_it(arrays):
    script = arrays / "bin/rocm-doctor", "post-link", "cupy-gfx1100"
    assert "cupy passed" in bare(*on_virtual(arrays, "gfx1100"), *script).stdout


def test_a_gpu_that_fails_its_self_test_is_refused_afterwards(arrays, tmp_path, home):
    with scratch_copy(arrays, tmp_path / "env") as prefix:
        script = prefix / "bin/rocm-doctor", "post-link", "cupy-gfx1100"
        faulty = on_virtual(prefix, "gfx1100", "--fault", "wrong-result")
        failure = bare(*faulty, *script, check=False)
        assert failure.returncode == 1 and "cupy FAILED" in failure.stdout
        assert (
            "values wrong" in python(prefix, "-c", FIRST_ARRAY, **home).partition("RuntimeError")[2]
        )


def test_a_few_of_its_own_tests_pass(arrays, tmp_path):
    outcomes = cupy_suite.run_area(arrays, cupy_suite.unpack(tmp_path), "indexing", 20, workers=1)
    assert Counter(case["outcome"] for case in outcomes) == {"passed": 20}


@pytest.mark.built
@pytest.mark.full
@pytest.mark.parametrize("gfx", VARIANTS.targets_of("7.2"))
def test_one_name_in_an_environment_file_is_enough(tmp_path, home, gfx):
    run(LAUNCHER, "build", "--gfx", gfx, f"cupy-{gfx}", "rocm-vgpu", cwd=tmp_path, timeout=None)
    file, prefix = tmp_path / "environment.yml", tmp_path / "env"
    file.write_text(f"dependencies:\n  - cupy-{gfx}\n")
    micromamba_create(prefix, tmp_path / "channel", "--file", file)
    # What only the test needs stays out of that environment.
    micromamba_create(
        tmp_path / "more",
        tmp_path / "channel",
        "rocm-vgpu",
        "scipy <1.18",
        f"python={VARIANTS.default_python}",
    )
    (site,) = (tmp_path / "more/lib").glob(f"python{VARIANTS.default_python}/site-packages")
    (tmp_path / "path").mkdir()
    (tmp_path / "path/scipy").symlink_to(site / "scipy")
    command = *on_virtual(tmp_path / "more", gfx), prefix / "bin/python", PROGRAMS / "like_numpy.py"
    output = bare(*command, env=home | {"PYTHONPATH": tmp_path / "path"}, timeout=1800).stdout
    assert output == f"{gfx}: {ALL_RIGHT}\n"
    shutil.rmtree(tmp_path)


@pytest.mark.built
@pytest.mark.full
@pytest.mark.parametrize("gpus", ["gfx1100,gfx90a", "gfx1100,gfx1103"])
def test_two_kinds_of_gpu_compute_in_one_process(tmp_path, home, gpus):
    """They differ in the size of a wave; or in nothing that CuPy's cache of kernels would see."""
    names = [f"cupy-{gfx}" for gfx in gpus.split(",")]
    prefix = environment(tmp_path, "7.2", gpus, *names, others=["scipy <1.18"])
    output = python(prefix, PROGRAMS / "like_numpy.py", gfx=gpus, **home)
    assert output.splitlines() == [f"{gfx}: {ALL_RIGHT}" for gfx in gpus.split(",")]
    shutil.rmtree(tmp_path)


@pytest.mark.full
@pytest.mark.parametrize("version", [v for v in VARIANTS.pythons if v != VARIANTS.default_python])
def test_install_builds_for_the_python_that_is_named(channel, tmp_path, home, version):
    specs = "cupy", "hip-python", "rocm-vgpu", f"python={version}"
    run(LAUNCHER, "install", "--gfx", "gfx1100", *specs, cwd=tmp_path, timeout=None)
    script = "import sys, cupy; print(sys.version, cupy.sort(cupy.arange(3)[::-1] ** 2))"
    output = python(tmp_path / "env", "-c", script, **home)
    assert output.startswith(f"{version}.") and output.endswith("[0 1 4]\n")
    assert python(tmp_path / "env", PROGRAMS / "bindings.py").startswith("[0, 2, 8, ")
    shutil.rmtree(tmp_path)
