"""hipBLASLt's product again, of 8-bit floats."""

import math

from rocm_doctor.selftest.libraries import SelfTest
from rocm_doctor.selftest.libraries.hipblaslt import multiply
from rocm_doctor.selftest.worker import Step

_E4M3 = 28


def e4m3(value: int) -> bytes:
    """A sign, four bits of exponent with a bias of 7, and three of fraction."""
    fraction, exponent = math.frexp(abs(value))
    return bytes([value and (value < 0) << 7 | (exponent + 6) << 3 | int(16 * fraction) - 8])


TEST = SelfTest(
    check="matmul-fp8",
    claim="hipBLASLt's product of 8-bit floats matches the CPU's",
    steps=[Step("running hipblasLtMatmul", multiply, (_E4M3, e4m3), on_gpu=True)],
    follows=True,
)
