"""Compares hipBLAS with plain arithmetic on every GPU. Small integers make both exact."""

import ctypes
import itertools
import random
import sys
from ctypes import byref, c_float, c_int, c_size_t, c_void_p

NORMAL, TRANSPOSED = 111, 112
TO_DEVICE, TO_HOST = 1, 2

hip = ctypes.CDLL(f"{sys.argv[1]}/lib/libamdhip64.so.7")
blas = ctypes.CDLL(f"{sys.argv[1]}/lib/libhipblas.so.3")


def ok(status: int) -> None:
    assert status == 0, f"status {status}"


class Array:
    def __init__(self, count: int) -> None:
        self.values = [float(random.randint(-9, 9)) for _ in range(count)]
        self.pointer = c_void_p()
        self._size = c_size_t(4 * count)
        ok(hip.hipMalloc(byref(self.pointer), self._size))
        ok(hip.hipMemcpy(self.pointer, (c_float * count)(*self.values), self._size, TO_DEVICE))

    def at(self, row: int, column: int, stride: int, form: int) -> float:
        return self.values[row + column * stride if form == NORMAL else column + row * stride]

    def download(self) -> list[float]:
        host = (c_float * len(self.values))()
        ok(hip.hipMemcpy(host, self.pointer, self._size, TO_HOST))
        return list(host)


def gemm(handle: c_void_p, m: int, n: int, k: int, form_a: int, form_b: int) -> bool:
    a, b, c = Array(m * k), Array(k * n), Array(m * n)
    lda, ldb = m if form_a == NORMAL else k, k if form_b == NORMAL else n
    inputs = (byref(c_float(2)), a.pointer, lda, b.pointer, ldb, byref(c_float(-3)))
    ok(blas.hipblasSgemm(handle, form_a, form_b, m, n, k, *inputs, c.pointer, m))
    return c.download() == [
        2 * sum(a.at(i, p, lda, form_a) * b.at(p, j, ldb, form_b) for p in range(k))
        - 3 * c.at(i, j, m, NORMAL)
        for j in range(n)
        for i in range(m)
    ]


def gemv(handle: c_void_p, m: int, n: int, form: int) -> bool:
    rows, columns = (m, n) if form == NORMAL else (n, m)
    a, x, y = Array(m * n), Array(columns), Array(rows)
    inputs = (byref(c_float(2)), a.pointer, m, x.pointer, 1, byref(c_float(-3)))
    ok(blas.hipblasSgemv(handle, form, m, n, *inputs, y.pointer, 1))
    return y.download() == [
        2 * sum(a.at(i, p, m, form) * x.values[p] for p in range(columns)) - 3 * y.values[i]
        for i in range(rows)
    ]


def scal(handle: c_void_p, n: int) -> bool:
    x = Array(n)
    ok(blas.hipblasSscal(handle, n, byref(c_float(1.5)), x.pointer, 1))
    return x.download() == [1.5 * value for value in x.values]


random.seed(1)
count = c_int()
ok(hip.hipGetDeviceCount(byref(count)))
for device in range(count.value):
    handle = c_void_p()
    ok(hip.hipSetDevice(device))
    ok(blas.hipblasCreate(byref(handle)))
    forms = (NORMAL, TRANSPOSED)
    for size, form_a, form_b in itertools.product([(7, 5, 3), (67, 35, 41)], forms, forms):
        assert gemm(handle, *size, form_a, form_b), ("gemm", size, form_a, form_b)
    for shape, form in itertools.product([(7, 5), (67, 131), (300, 9)], forms):
        assert gemv(handle, *shape, form), ("gemv", shape, form)
    assert scal(handle, 1001), "scal"
    ok(blas.hipblasDestroy(handle))
