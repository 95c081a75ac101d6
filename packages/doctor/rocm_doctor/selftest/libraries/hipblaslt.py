"""hipBLASLt: a product of halves into floats, with the kernel that it picks."""

import random
import struct
from array import array
from collections.abc import Callable
from ctypes import byref, c_float, c_int32, c_int64, c_size_t, c_uint64, c_void_p

from rocm_doctor.selftest.blas_problem import Problem, mismatches
from rocm_doctor.selftest.hip import Hip
from rocm_doctor.selftest.libraries import SelfTest
from rocm_doctor.selftest.worker import Step

_FLOAT, HALF, _COMPUTE_IN_FLOATS = 0, 2, 2
_OPERATION_ON_A, _TRANSPOSE = 0, 112
_WORKSPACE = 1 << 20


def multiply(
    hip: Hip, data_type: int, encode: Callable[[int], bytes], a_by_rows: bool = False
) -> list[str]:
    hip.require_memory()
    generator, m, n, k = random.Random(data_type), 24, 20, 32
    # Such integers are exact in every type, and so are their sums.
    a, b, c = ([generator.randint(-7, 7) for _ in range(size)] for size in (m * k, k * n, m * n))
    p = Problem("hipblasLtMatmul", m, n, k, 1, 2, -3, a, b, c)

    def create(kind: str, *arguments: object) -> c_void_p:
        created = c_void_p()
        hip.call(f"hipblasLt{kind}Create", byref(created), *arguments)
        return created

    def matrix(content: bytes, element: int, rows: int, columns: int) -> tuple[c_void_p, c_void_p]:
        shape = c_uint64(rows), c_uint64(columns), c_int64(rows)
        return hip.upload(content), create("MatrixLayout", element, *shape)

    handle, operation = create(""), create("MatmulDesc", _COMPUTE_IN_FLOATS, _FLOAT)
    if a_by_rows:
        setting = _OPERATION_ON_A, byref(c_int32(_TRANSPOSE)), c_size_t(4)
        hip.call("hipblasLtMatmulDescSetAttribute", operation, *setting)
    stored = [value for row in range(m) for value in a[row::m]] if a_by_rows else a
    left = matrix(b"".join(map(encode, stored)), data_type, *((k, m) if a_by_rows else (m, k)))
    right = matrix(b"".join(map(encode, b)), data_type, k, n)
    result, work = matrix(array("f", c).tobytes(), _FLOAT, m, n), hip.upload(bytes(_WORKSPACE))
    terms = byref(c_float(p.alpha)), *left, *right, byref(c_float(p.beta)), *result
    hip.call(p.routine, handle, operation, *terms, *result, None, work, c_size_t(_WORKSPACE), None)
    hip.call("hipDeviceSynchronize")
    actual = array("f", hip.download(result[0], 4 * m * n))
    hip.free(left[0], right[0], result[0], work)
    hip.call("hipblasLtDestroy", handle)
    return mismatches(p, actual)


def half(value: int) -> bytes:
    return struct.pack("e", value)


TEST = SelfTest(
    check="matmul-lt",
    claim="hipBLASLt's product of halves matches the CPU's",
    steps=[Step("running hipblasLtMatmul", multiply, (HALF, half), on_gpu=True)],
    overrides=("HIPBLASLT_",),
    suspects=("TENSILE_",),
)
