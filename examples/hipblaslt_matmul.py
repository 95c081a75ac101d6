"""Multiplies CuPy's matrices of halves through hipBLASLt, and so on the matrix cores."""

import sys
from ctypes import CDLL, byref, c_float, c_int64, c_size_t, c_void_p
from typing import Any

import cupy

_LIBRARY = CDLL(f"{sys.prefix}/lib/libhipblaslt.so.1")
_FLOAT, _HALF, _COMPUTE_IN_FLOATS = 0, 2, 2
# On RDNA 4, hipBLASLt's result is wrong from about a million rows on.
_ROWS_A_CALL = 16384


def _call(name: str, *arguments: object) -> None:
    if status := _LIBRARY[f"hipblasLt{name}"](*arguments):
        raise RuntimeError(f"hipblasLt{name} returned {status}")


def _create(kind: str, *arguments: object) -> c_void_p:
    _call(f"{kind}Create", byref(created := c_void_p()), *arguments)
    return created


def _operand(matrix: Any) -> tuple[c_void_p, c_void_p]:
    """hipBLASLt reads by columns, so it sees the transpose."""
    rows, columns = map(c_int64, matrix.shape)
    kind = _HALF if matrix.dtype == cupy.float16 else _FLOAT
    return c_void_p(matrix.data.ptr), _create("MatrixLayout", kind, columns, rows, columns)


# For one GPU and one stream at a time.
_HANDLE, _PRODUCT = _create(""), _create("MatmulDesc", _COMPUTE_IN_FLOATS, _FLOAT)


def _multiply(a: Any, b: Any, result: Any) -> None:
    first, second, third = operands = [*map(_operand, (b, a, result))]
    terms = byref(c_float(1)), *first, *second, byref(c_float(0)), *third, *third
    stream = c_void_p(cupy.cuda.get_current_stream().ptr)
    try:
        _call("Matmul", _HANDLE, _PRODUCT, *terms, None, None, c_size_t(0), stream)
    finally:
        for _, layout in operands:
            _call("MatrixLayoutDestroy", layout)


def matmul(a: Any, b: Any) -> Any:
    """a @ b as floats, with both rounded to halves."""
    a, b = (cupy.ascontiguousarray(matrix, cupy.float16) for matrix in (a, b))
    if a.ndim != 2 or b.ndim != 2 or a.shape[1] != len(b):
        raise ValueError(f"matrices of shapes {a.shape} and {b.shape} have no product")
    result = cupy.empty((len(a), b.shape[1]), cupy.float32)
    for start in range(0, len(a), _ROWS_A_CALL):
        rows = slice(start, start + _ROWS_A_CALL)
        _multiply(a[rows], b, result[rows])
    return result


if __name__ == "__main__":
    left, right = (cupy.arange(96 * n).reshape(-1, n) % 7 for n in (96, 80))
    print("It matches:", (matmul(left, right).get() == left.get() @ right.get()).all())
