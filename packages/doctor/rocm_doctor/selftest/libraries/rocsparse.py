"""rocSPARSE: transposes a matrix, which takes rocPRIM's sort, and multiplies a vector by that."""

import random
from array import array
from ctypes import byref, c_float, c_size_t, c_void_p

from rocm_doctor.selftest.closeness import differences
from rocm_doctor.selftest.hip import Hip
from rocm_doctor.selftest.libraries import SelfTest
from rocm_doctor.selftest.worker import Step

ROWS, COLUMNS, PER_ROW = 70, 50, 5
_AS_IT_IS, _WITH_VALUES, _FROM_ZERO, _MEMORY_ERROR = 111, 1, 0, 5


def multiply(hip: Hip) -> list[str]:
    hip.require_memory()
    generator, count = random.Random(0), ROWS * PER_ROW
    columns = [c for _ in range(ROWS) for c in sorted(generator.sample(range(COLUMNS), PER_ROW))]
    values, x = ([generator.randint(1, 9) for _ in range(size)] for size in (count, ROWS))
    wanted = [0] * COLUMNS
    for at, column in enumerate(columns):
        wanted[column] += values[at] * x[at // PER_ROW]

    def call(function: str, *arguments: object) -> None:
        hip.call(f"rocsparse_{function}", *arguments, full=_MEMORY_ERROR)

    handle, general, size = c_void_p(), c_void_p(), c_size_t()
    call("create_handle", byref(handle))
    call("create_mat_descr", byref(general))
    csr = array("f", values), array("i", range(0, count + 1, PER_ROW)), array("i", columns)
    a, starts, indexes, vector = (hip.upload(part.tobytes()) for part in (*csr, array("f", x)))
    t, t_starts, t_indexes, y = (hip.upload(bytes(4 * count)) for _ in range(4))
    shape = handle, ROWS, COLUMNS, count
    call("csr2csc_buffer_size", *shape, starts, indexes, _WITH_VALUES, byref(size))
    work = hip.upload(bytes(size.value))
    there = t, t_indexes, t_starts
    call("scsr2csc", *shape, a, starts, indexes, *there, _WITH_VALUES, _FROM_ZERO, work)
    one, zero = byref(c_float(1)), byref(c_float(0))
    transposed = COLUMNS, ROWS, count, one, general, t, t_starts, t_indexes
    call("scsrmv", handle, _AS_IT_IS, *transposed, None, vector, zero, y)
    hip.call("hipDeviceSynchronize")
    actual = array("f", hip.download(y, 4 * COLUMNS))
    hip.free(a, starts, indexes, vector, *there, y, work)
    call("destroy_mat_descr", general)
    call("destroy_handle", handle)
    return differences("rocsparse_scsrmv", actual, wanted, 0)


TEST = SelfTest(
    check="sparse",
    claim="rocSPARSE's transpose and product match the CPU's",
    steps=[Step("running rocsparse_scsr2csc and rocsparse_scsrmv", multiply, on_gpu=True)],
    overrides=("ROCSPARSE_",),
)
