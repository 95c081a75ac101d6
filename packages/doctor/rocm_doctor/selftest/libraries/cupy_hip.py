"""CuPy: a sort from its pack, and a kernel that hipRTC compiles, against NumPy."""

import os
import tempfile

from rocm_doctor.selftest.closeness import differences
from rocm_doctor.selftest.hip import Hip, StepError, memory_full
from rocm_doctor.selftest.libraries import SelfTest
from rocm_doctor.selftest.worker import Step

LENGTH = 1500


def compute(hip: Hip) -> list[str]:
    hip.require_memory()
    # A kernel from the user's cache would prove nothing about the compiler.
    with tempfile.TemporaryDirectory() as os.environ["CUPY_CACHE_DIR"]:
        try:
            return _compare()
        except MemoryError as error:
            raise memory_full(str(error)) from None
        except Exception as error:  # CuPy's have no common base.
            raise StepError("runtime-error", f"{type(error).__name__}: {error}") from None


def _compare() -> list[str]:
    import cupy
    import numpy

    values = numpy.random.default_rng(0).integers(-999, 999, LENGTH).astype(numpy.float32)
    on_gpu = cupy.asarray(values)
    squares = differences("cupy.square", cupy.square(on_gpu).tolist(), [*values**2], 0)
    on_gpu.sort()
    return squares + differences("cupy.sort", on_gpu.tolist(), sorted(values), 0)


TEST = SelfTest(
    check="cupy",
    claim="CuPy's squares and sort match NumPy's",
    steps=[Step("computing with CuPy", compute, on_gpu=True)],
    follows=True,
    overrides=("CUPY_",),
)
