"""The two products of hipBLASLt that ggml calls."""

import struct

from rocm_doctor.selftest.libraries import SelfTest
from rocm_doctor.selftest.libraries.hipblaslt import HALF, half, multiply
from rocm_doctor.selftest.worker import Step

_BFLOAT16 = 14


def _bfloat16(value: int) -> bytes:
    return struct.pack("<f", value)[2:]


TEST = SelfTest(
    check="matmul-lt-base",
    claim="hipBLASLt's products for ggml match the CPU's",
    steps=[
        Step("running hipblasLtMatmul on halves", multiply, (HALF, half, True), on_gpu=True),
        Step(
            "running hipblasLtMatmul on BF16", multiply, (_BFLOAT16, _bfloat16, True), on_gpu=True
        ),
    ],
    follows=True,
)
