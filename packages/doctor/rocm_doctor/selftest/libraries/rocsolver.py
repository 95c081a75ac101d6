"""rocSOLVER: a system whose solution is known, by LU and by Cholesky factors."""

import random
from array import array
from ctypes import byref, c_void_p

from rocm_doctor.selftest.closeness import differences
from rocm_doctor.selftest.hip import Hip
from rocm_doctor.selftest.libraries import SelfTest
from rocm_doctor.selftest.worker import Step

SIZE = 20
_LOWER = 122


def solve(hip: Hip, routine: str) -> list[str]:
    hip.require_memory()
    generator, n = random.Random(routine), SIZE
    # Symmetric with a dominant diagonal, and so positive definite.
    lower = [[generator.randint(-3, 3) for _ in range(row)] + [4 * n] for row in range(n)]
    a = [[lower[max(i, j)][min(i, j)] for j in range(n)] for i in range(n)]
    x = [generator.randint(1, 9) for _ in range(n)]
    b = [sum(left * right for left, right in zip(row, x, strict=True)) for row in a]

    handle = c_void_p()
    hip.call("rocblas_create_handle", byref(handle))
    matrix = hip.upload(array("f", [value for row in a for value in row]).tobytes())
    vector, pivots, info = map(hip.upload, (array("f", b).tobytes(), bytes(4 * n), b"\xff" * 4))
    arguments = (n, 1, matrix, n, pivots) if "gesv" in routine else (_LOWER, n, 1, matrix, n)
    hip.call(routine, handle, *arguments, vector, n, info)
    hip.call("hipDeviceSynchronize")
    (status,), actual = array("i", hip.download(info, 4)), array("f", hip.download(vector, 4 * n))
    hip.free(matrix, vector, pivots, info)
    hip.call("rocblas_destroy_handle", handle)
    return [f"{routine} gave info {status}"] if status else differences(routine, actual, x, 1e-4)


TEST = SelfTest(
    check="solve",
    claim="rocSOLVER solves a system by LU and by Cholesky factors",
    steps=[
        Step(f"running {routine}", solve, (routine,), on_gpu=True)
        for routine in ("rocsolver_sgesv", "rocsolver_sposv")
    ],
    follows=True,
    overrides=("ROCSOLVER_",),
)
