"""A library that lacks the GPU's kernels returns an error, and names the package."""

from pathlib import Path

import pytest

from stack.llm import CROWDING
from stack.maths.environments import one_call
from user import activated, bare, on_virtual, scratch_copy

FIRST_TO_FAIL = {
    "rocsolver": "rocsolver_sgesv",
    "rocsparse": "rocsparse_create_handle",
    "rocrand": "rocrand_",
    "rocfft": "rocfft_plan_create",
    "hipblaslt": "hipblasLtCreate",
}


@pytest.fixture
def scratch(maths, tmp_path):
    with scratch_copy(maths, tmp_path / "env") as prefix:
        yield prefix


@pytest.mark.parametrize("name", FIRST_TO_FAIL)
def test_without_its_package_the_first_call_fails(scratch, name):
    (scratch / f"share/rocm-stack/manifests/{name}-gfx1100.json").unlink()
    for file in scratch.glob(
        f"lib/{'hipblaslt/*/*gfx*' if 'lt' in name else f'*/*/lib{name}.pack'}"
    ):
        file.unlink()
    output = one_call(scratch, "gfx1100", name).stdout
    assert f"ERROR {FIRST_TO_FAIL[name]}" in output
    assert output.count(f"Fix: conda install {name}-gfx1100\n") == 1


def test_a_damaged_file_of_hipblaslt_is_named(scratch):
    file = scratch / "lib/hipblaslt/library/TensileLibrary_lazy_gfx1100.dat"
    content = file.read_bytes()
    file.unlink()
    file.write_bytes(content[:-1] + b"?")
    output = one_call(scratch, "gfx1100", "hipblaslt").stdout
    assert "ERROR hipblasLtCreate" in output and f"{file} is damaged" in output


def test_a_handle_of_hipblaslt_that_finds_no_memory_is_an_error_and_no_exit(maths):
    create = "library.hipblasLtCreate(ctypes.byref(ctypes.c_void_p()))"
    script = f"""{CROWDING}
library = ctypes.CDLL(f"{{sys.prefix}}/lib/libhipblaslt.so")
first, _, second = {create}, leave_free(8), {create}
print("STATUS", first, second)"""
    output = bare(*on_virtual(maths, "gfx1100"), maths / "bin/python", "-c", script).stdout
    assert "STATUS 0 2" in output


def test_hipblaslt_takes_no_other_installs_files(maths, tmp_path):
    output = one_call(maths, "gfx1100", "hipblaslt", HIPBLASLT_TENSILE_LIBPATH=str(tmp_path)).stdout
    assert output == "FAULTS []\n"


@pytest.mark.parametrize("home", [{}, {"HOME": "/nonexistent"}, {"HOME": "/proc"}])
def test_rocfft_needs_no_home(maths, home):
    assert one_call(maths, "gfx1100", "rocfft", **home).stdout == "FAULTS []\n"


CALLS = """
import ctypes, glob, sys
def library(name): return ctypes.CDLL(*glob.glob(f"{sys.prefix}/lib/lib{name}.so.?"))
blas, handle, data = library("hipblas"), ctypes.c_void_p(), ctypes.c_void_p()
blas.hipMalloc(ctypes.byref(data), ctypes.c_size_t(64))
"""


def status_of(prefix, gfx, call):
    script = f"{CALLS}print('STATUS', {call})"
    return bare(*on_virtual(prefix, gfx), prefix / "bin/python", "-c", script).stdout


REFUSED_PLAN = """
import os
fft, size = library("rocfft"), ctypes.c_size_t
fft.rocfft_setup()
threads = os.listdir("/proc/self/task")
shape = size(3), (size * 3)(101, 37, 4), size(1)
status = fft.rocfft_plan_create(ctypes.byref(handle), 0, 0, 0, *shape, None)
print("STATUS", status, "NEW THREADS", {*os.listdir("/proc/self/task")} - {*threads})
fft.rocfft_cleanup()
"""


def test_a_plan_that_is_refused_leaves_no_thread_to_crash_at_the_end(maths):
    output = bare(*on_virtual(maths, "gfx1030"), maths / "bin/python", "-c", CALLS + REFUSED_PLAN)
    assert "conda install rocfft-gfx1030" in output.stdout
    assert "STATUS 1 NEW THREADS set()" in output.stdout


def test_hipblaslt_says_that_a_target_has_no_package_even_to_a_call_with_no_handle(maths):
    softmax = "library('hipblaslt').hipblasltExtSoftmax(0, 4, 4, 1, data, data, None)"
    output = status_of(maths, "gfx1030", softmax)
    assert "there is no hipblaslt-gfx1030" in output and "STATUS 6" in output


@pytest.mark.parametrize("removed", ["lib/librocsolver.so*", "lib/hip-kernels/*/librocsolver.pack"])
def test_the_lapack_functions_of_hipblas_name_what_is_missing(scratch, removed):
    for file in (*scratch.glob(removed), *scratch.glob("share/*/manifests/rocsolver-*")):
        file.unlink()
    getrf = "blas.hipblasSgetrf(handle, 2, data, 2, data, data)"
    output = status_of(scratch, "gfx1100", f"blas.hipblasCreate(ctypes.byref(handle)) or {getrf}")
    assert "Fix: conda install rocsolver-" in output and "STATUS 0" not in output


def test_the_number_of_another_targets_solution_does_not_crash_hipblaslt(maths, tmp_path):
    source, program = Path(__file__).parent / "programs/solution_numbers.cpp", tmp_path / "numbers"
    activated(maths, "hipcc", source, "-lhipblaslt", "-o", program)
    assert "survived" in bare(*on_virtual(maths, "gfx1100"), program).stdout
