"""rocFFT: a transform, whose kernel hipRTC compiles, against the sum that defines it."""

import cmath
import random
from array import array
from ctypes import byref, c_size_t, c_void_p

from rocm_doctor.selftest.closeness import differences
from rocm_doctor.selftest.hip import Hip
from rocm_doctor.selftest.libraries import SelfTest
from rocm_doctor.selftest.worker import Step

LENGTH = 24
_IN_PLACE = _COMPLEX_FORWARD = _SINGLE = 0
_NEVER = -1  # It has no status for a full memory.


def transform(hip: Hip) -> list[str]:
    hip.require_memory()
    generator, n = random.Random(0), LENGTH
    parts = array("f", [generator.randint(-9, 9) for _ in range(2 * n)])
    plan, buffer, one = c_void_p(), hip.upload(parts.tobytes()), c_size_t(1)
    kind = _IN_PLACE, _COMPLEX_FORWARD, _SINGLE
    for function, *arguments in (
        ("setup",),
        ("plan_create", byref(plan), *kind, one, byref(c_size_t(n)), one, None),
        ("execute", plan, byref(buffer), None, None),
    ):
        hip.call(f"rocfft_{function}", *arguments, full=_NEVER)
    hip.call("hipDeviceSynchronize")
    result = array("f", hip.download(buffer, 8 * n))
    hip.call("rocfft_plan_destroy", plan)
    hip.call("rocfft_cleanup")
    hip.free(buffer)
    x, actual = (list(map(complex, pairs[::2], pairs[1::2])) for pairs in (parts, result))
    turn = -2j * cmath.pi / n
    wanted = [sum(x[j] * cmath.exp(turn * j * k) for j in range(n)) for k in range(n)]
    return differences("rocfft_execute", actual, wanted, 1e-3)


TEST = SelfTest(
    check="fft",
    claim="rocFFT's transform matches the CPU's",
    steps=[Step("compiling and running a transform", transform, on_gpu=True)],
    overrides=("ROCFFT_",),
)
