"""Compares hipBLAS GEMM on random reals with double precision, within its rounding errors."""

import itertools
import operator
import random
from ctypes import c_int64, c_void_p

from hipblas import (
    BFLOAT,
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
    pack,
)

ALPHA, BETA = 0.75, -1.375
# The distance from 1 to the next number.
EPSILON = {FLOAT: 2**-23, HALF: 2**-10, BFLOAT: 2**-7}
# The types of A and B, of C, and of the arithmetic.
KINDS = [
    (FLOAT, FLOAT, FLOAT),
    (HALF, HALF, HALF),
    (HALF, HALF, FLOAT),
    (BFLOAT, BFLOAT, FLOAT),
    (BFLOAT, FLOAT, FLOAT),
]
SIZES = [(7, 5, 3), (67, 35, 41), (33, 129, 17)]


def is_right(handle: c_void_p, kind, size, form_a: int, form_b: int, batch: int) -> bool:
    (inputs, output, arithmetic), (m, n, k) = kind, size
    a, b, c = (
        DeviceArray([random.uniform(-1, 1) for _ in range(batch * count)], element)
        for count, element in ((m * k, inputs), (k * n, inputs), (m * n, output))
    )

    def matrix(array: DeviceArray, element: str, stride: int) -> list[object]:
        step = [c_int64(len(array.values) // batch)] if batch > 1 else []
        return [array.pointer, DATA_TYPES[element], stride, *step]

    arguments = [
        pack(arithmetic, [ALPHA]),
        *matrix(a, inputs, m if form_a == NORMAL else k),
        *matrix(b, inputs, k if form_b == NORMAL else n),
        pack(arithmetic, [BETA]),
        *matrix(c, output, m),
        *([batch] if batch > 1 else []),
        *(COMPUTE_TYPES[arithmetic], DEFAULT_ALGORITHM),
    ]
    gemm = blas.hipblasGemmStridedBatchedEx if batch > 1 else blas.hipblasGemmEx
    ok(gemm(handle, form_a, form_b, m, n, k, *arguments))

    pairs = (
        pair
        for one_a, one_b in zip(
            lines(a.values, batch, False), lines(b.values, batch, False), strict=True
        )
        for pair in itertools.product(
            lines(one_b, n, form_b != NORMAL), lines(one_a, m, form_a == NORMAL)
        )
    )
    for (column, row), old, got in zip(pairs, c.values, c.download(), strict=True):
        terms = [*map(operator.mul, row, column), BETA / ALPHA * old]
        exact = ALPHA * sum(terms)
        # Each of the k + 3 roundings loses at most half an epsilon, in any order of summation.
        allowed = (k + 3) * EPSILON[arithmetic] / 2 * ALPHA * sum(map(abs, terms))
        if not abs(got - exact) <= allowed + EPSILON[output] * max(abs(exact), 2**-14):
            return False
    return True


def wrong_cases(handle: c_void_p) -> list[object]:
    forms = (NORMAL, TRANSPOSED)
    cases = list(itertools.product(KINDS, SIZES, forms, forms, (1, 3)))
    wrong = [case for case in cases if not is_right(handle, *case)]
    print(f"{len(cases) - len(wrong)} of {len(cases)} products are right")
    return wrong


check_each_gpu(wrong_cases)
