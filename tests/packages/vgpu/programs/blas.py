"""Compares hipBLAS with plain arithmetic on every GPU. Small integers make both exact.

After the environment may come a number of columns, and indexes into GEMMS: it checks only those.
"""

import itertools
import operator
import random
import struct
import sys
from ctypes import c_int64, c_void_p

from hipblas import (
    COMPUTE_TYPES,
    DATA_TYPES,
    DEFAULT_ALGORITHM,
    FLOAT,
    HALF,
    NORMAL,
    TRANSPOSED,
    DeviceArray,
    blas,
    check_each_gpu,
    lines,
    ok,
    upload,
)

ALPHA, BETA = 2, -3
BATCH = 3

# The types of A and B, of C, and of the arithmetic.
GEMMS = [
    ("hipblasSgemm", FLOAT, FLOAT, FLOAT),
    ("hipblasHgemm", HALF, HALF, HALF),
    ("hipblasGemmEx", HALF, HALF, FLOAT),
    ("hipblasGemmEx", HALF, FLOAT, FLOAT),
]


class Array(DeviceArray):
    def __init__(self, count: int, kind: str = FLOAT, repeats: int = 1) -> None:
        # Every sum stays below 2048, up to which half precision has every integer.
        super().__init__(random.choices(range(-4, 5), k=count), kind, repeats)


def product(rows: list[list[float]], columns: list[list[float]], old: list[float]) -> list[float]:
    sums = (sum(map(operator.mul, row, column)) for column in columns for row in rows)
    return [ALPHA * new + BETA * value for new, value in zip(sums, old, strict=True)]


def gemm(
    handle: c_void_p,
    kind: tuple[str, ...],
    size: tuple[int, ...],
    form_a: int,
    form_b: int,
    repeats: int = 1,
) -> bool:
    """The columns of C, and of a B that is not transposed, can be repeated."""
    function, inputs, output, arithmetic = kind
    m, n, k = size
    a, b, c = Array(m * k, inputs), Array(k * n, inputs, repeats), Array(m * n, output, repeats)
    is_extended = function == "hipblasGemmEx"

    def matrix(array: Array, element: str, stride: int) -> list[c_void_p | int]:
        return [array.pointer, *([DATA_TYPES[element]] if is_extended else []), stride]

    arguments = [
        struct.pack(arithmetic, ALPHA),
        *matrix(a, inputs, m if form_a == NORMAL else k),
        *matrix(b, inputs, k if form_b == NORMAL else n),
        struct.pack(arithmetic, BETA),
        *matrix(c, output, m),
        *([COMPUTE_TYPES[arithmetic], DEFAULT_ALGORITHM] if is_extended else []),
    ]
    ok(getattr(blas, function)(handle, form_a, form_b, m, n * repeats, k, *arguments))
    rows, columns = lines(a.values, m, form_a == NORMAL), lines(b.values, n, form_b != NORMAL)
    return c.download() == product(rows, columns, c.values) * repeats


def batched(handle: c_void_p, function: str, size: tuple[int, ...], form_a: int) -> bool:
    m, n, k = size
    a, b, c = (Array(BATCH * count) for count in (m * k, k * n, m * n))

    def matrices(array: Array, stride: int) -> list[object]:
        count = len(array.values) // BATCH
        if function == "hipblasSgemmStridedBatched":
            return [array.pointer, stride, c_int64(count)]
        addresses = [array.pointer.value + 4 * count * i for i in range(BATCH)]
        return [upload(struct.pack(f"{BATCH}P", *addresses)), stride]

    arguments = [
        struct.pack(FLOAT, ALPHA),
        *matrices(a, m if form_a == NORMAL else k),
        *matrices(b, k),
        struct.pack(FLOAT, BETA),
        *matrices(c, m),
    ]
    ok(getattr(blas, function)(handle, form_a, NORMAL, m, n, k, *arguments, BATCH))
    expected = []
    for one_a, one_b, one_c in zip(
        *(lines(x.values, BATCH, False) for x in (a, b, c)), strict=True
    ):
        expected += product(lines(one_a, m, form_a == NORMAL), lines(one_b, n, False), one_c)
    return c.download() == expected


def gemv(handle: c_void_p, m: int, n: int, form: int) -> bool:
    rows, columns = (m, n) if form == NORMAL else (n, m)
    a, x, y = Array(m * n), Array(columns), Array(rows)
    inputs = (struct.pack(FLOAT, ALPHA), a.pointer, m, x.pointer, 1, struct.pack(FLOAT, BETA))
    ok(blas.hipblasSgemv(handle, form, m, n, *inputs, y.pointer, 1))
    return y.download() == product(lines(a.values, rows, form == NORMAL), [x.values], y.values)


def scal(handle: c_void_p, n: int) -> bool:
    x = Array(n)
    ok(blas.hipblasSscal(handle, n, struct.pack(FLOAT, 1.5), x.pointer, 1))
    return x.download() == [1.5 * value for value in x.values]


def wrong_cases(handle: c_void_p) -> list[tuple[object, ...]]:
    forms = (NORMAL, TRANSPOSED)
    gemms = [
        *itertools.product(GEMMS, [(24, 20, 16)], [NORMAL], [NORMAL]),
        *itertools.product(GEMMS, [(7, 5, 3), (67, 35, 41)], forms, forms),
    ]
    functions = "hipblasSgemmStridedBatched", "hipblasSgemmBatched"
    batches = itertools.product(functions, [(24, 20, 16), (7, 5, 3)], forms)
    gemvs = itertools.product([(24, 16), (7, 5), (67, 131), (300, 9)], forms)
    return [
        *(("gemm", *case) for case in gemms if not gemm(handle, *case)),
        *(case for case in batches if not batched(handle, *case)),
        *(("gemv", shape, form) for shape, form in gemvs if not gemv(handle, *shape, form)),
        *([] if scal(handle, 1001) else [("scal",)]),
    ]


def wrong_wide_cases(handle: c_void_p) -> list[tuple[object, ...]]:
    columns, *indexes = map(int, sys.argv[2:])
    cases = [(GEMMS[index], (2, 7, 2), NORMAL, NORMAL, columns // 7) for index in indexes]
    return [case for case in cases if not gemm(handle, *case)]


check_each_gpu(wrong_wide_cases if sys.argv[2:] else wrong_cases)
