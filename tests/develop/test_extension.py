"""examples/hip-extension, and the errors that docs/compile.md explains."""

import random
import re
import shutil
import struct

import pytest

from user import ROOT, activated, bare, on_virtual


@pytest.fixture(scope="module")
def installed(dev, tmp_path_factory):
    folder = tmp_path_factory.mktemp("extension")
    source = shutil.copytree(ROOT / "examples/hip-extension", folder / "source")
    activated(dev, "pip", "install", "--target", folder / "site", source)
    return folder / "site"


def evaluate(dev, installed, call):
    script = f"from hip_example import *; print('RESULT', repr({call}))"
    command = *on_virtual(dev, "gfx1100"), dev / "bin/python", "-c", script
    return eval(re.search(r"RESULT (.*)", bare(*command, cwd=installed).stdout)[1])


def test_every_library_and_symbol_resolves(dev, installed):
    (module,) = installed.glob("hip_example*.so")
    # A module takes Python's own symbols from the interpreter.
    output = bare("/usr/bin/ldd", "-r", module).stdout
    missing = re.findall(r"undefined symbol: (\w+)", output)
    assert [name for name in missing if not name.lstrip("_").startswith("Py")] == []
    assert "not found" not in output
    for library in ("libamdhip64", "libhipblas", "libstdc++"):
        assert f"=> {dev}/lib/{library}" in output


def test_the_warp_shuffle_sums(dev, installed):
    values = range(-20, 100)
    assert evaluate(dev, installed, f"warp_sum({struct.pack('120f', *values)})") == sum(values)


def test_bytes_are_subtracted_with_no_borrow(dev, installed):
    a, b = (random.Random(seed).randbytes(1200) for seed in (1, 2))
    expected = bytes((x - y) % 256 for x, y in zip(a, b, strict=True))
    assert evaluate(dev, installed, f"subtract_bytes({a}, {b})") == expected


def test_hgemm_multiplies(dev, installed):
    m, n, k = 3, 5, 7
    a, b = (random.Random(size).choices(range(-4, 5), k=size) for size in (m * k, k * n))
    packed = (struct.pack(f"{len(matrix)}e", *matrix) for matrix in (a, b))
    product = evaluate(dev, installed, "hgemm({}, {}, {})".format(*packed, k))
    assert list(struct.unpack(f"{m * n}e", product)) == [
        sum(a[row * k + i] * b[i * n + column] for i in range(k))
        for row in range(m)
        for column in range(n)
    ]


def test_cuda_habits_give_the_errors_that_the_docs_quote(dev, tmp_path):
    (tmp_path / "habits.cu").write_text("""
#include <hip/hip_fp16.h>
#include <hip/hip_runtime.h>
#include <hipblas/hipblas.h>
__device__ int shuffle(int x) { return __shfl_xor_sync(0xffffffff, x, 1); }
__device__ int subtract(int a, int b) { return __vsub4(a, b); }
void gemm(hipblasHandle_t h, half* x) {
  (void)hipblasHgemm(h, HIPBLAS_OP_N, HIPBLAS_OP_N, 1, 1, 1, x, x, 1, x, 1, x, x, 1);
}""")
    output = activated(dev, "hipcc", "-c", "habits.cu", cwd=tmp_path, check=False).stdout
    page = (ROOT / "docs/compile.md").read_text()
    for error in (
        "The mask must be a 64-bit integer",
        "use of undeclared identifier '__vsub4'",
        "no matching function for call to 'hipblasHgemm'",
    ):
        assert error in output and error in page
