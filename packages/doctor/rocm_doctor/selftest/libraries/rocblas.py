"""rocBLAS, through hipBLAS: GEMM runs a Tensile kernel, and gemv one from the kernel pack."""

import random
import struct
from ctypes import byref, c_int64, c_void_p
from functools import cache

from rocm_doctor.selftest.blas_problem import Problem, mismatches
from rocm_doctor.selftest.hip import Hip
from rocm_doctor.selftest.libraries import SelfTest
from rocm_doctor.selftest.worker import Step

ROUTINES = ("hipblasSgemm", "hipblasHgemm", "hipblasSgemv", "hipblasSgemmStridedBatched")
_OP_N = 111
_IGNORED = "This environment ignores it, but any other {} in the process obeys it."
_LEFTOVERS = {
    "ROCBLAS_TENSILE_LIBPATH": _IGNORED.format("rocBLAS"),
    "HIPBLASLT_TENSILE_LIBPATH": _IGNORED.format("hipBLASLt"),
    "ROCBLAS_TENSILE_GEMM_OVERRIDE_PATH": (
        "Our rocBLAS obeys it, and its kernel numbers hold only for the build that it was tuned on."
    ),
}


def problem_for(routine: str) -> Problem:
    m, n, k = 24, 1 if "gemv" in routine else 20, 16
    batch = 3 if "Batched" in routine else 1
    # Integers are exact in any order of summation, in FP16 up to 2048, so no tolerance is needed.
    generator, largest = random.Random(routine), 7 if "Hgemm" in routine else 9
    a, b, c = (
        [generator.randint(-largest, largest) for _ in range(batch * size)]
        for size in (m * k, k * n, m * n)
    )
    return Problem(routine, m, n, k, batch, 2, -3, a, b, c)


@cache
def _handle(hip: Hip) -> c_void_p:
    hip.require_memory()
    handle = c_void_p()
    hip.call("hipblasCreate", byref(handle))
    return handle


def solve(hip: Hip, routine: str) -> list[str]:
    p = problem_for(routine)
    m, n, k, batch = p.m, p.n, p.k, p.batch
    precision, operation = routine[7], routine[8:]
    element = struct.Struct({"S": "f", "H": "e"}[precision])
    handle, stream = _handle(hip), hip.stream() if batch > 1 else c_void_p()
    hip.call("hipblasSetStream", handle, stream)
    a, b, c = (hip.upload(b"".join(map(element.pack, matrix))) for matrix in (p.a, p.b, p.c))
    alpha, beta = element.pack(p.alpha), element.pack(p.beta)
    step_a, step_b, step_c = c_int64(m * k), c_int64(k * n), c_int64(m * n)
    gemm = (_OP_N, _OP_N, m, n, k, alpha)
    arguments = {
        "gemm": (*gemm, a, m, b, k, beta, c, m),
        "gemmStridedBatched": (*gemm, a, m, step_a, b, k, step_b, beta, c, m, step_c, batch),
        "gemv": (_OP_N, m, k, alpha, a, m, b, 1, beta, c, 1),
    }
    hip.call(routine, handle, *arguments[operation])
    hip.call("hipStreamSynchronize", stream)
    result = hip.download(c, len(p.c) * element.size)
    hip.free(a, b, c)
    return mismatches(p, [value for (value,) in element.iter_unpack(result)])


TEST = SelfTest(
    check="matmul",
    claim="SGEMM, HGEMM and SGEMV match the CPU, as does a batched GEMM on a stream",
    steps=[Step(f"running {routine}", solve, (routine,), on_gpu=True) for routine in ROUTINES],
    through="hipBLAS",
    overrides=("ROCBLAS_",),
    suspects=("TENSILE_",),
    public=(*_LEFTOVERS, "ROCBLAS_LAYER", "ROCBLAS_USE_HIPBLASLT"),
    leftovers={name: ("tensile-variable", effect) for name, effect in _LEFTOVERS.items()},
)
