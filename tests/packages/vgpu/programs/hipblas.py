"""hipBLAS of the environment that the first argument names, for the programs that test it."""

import ctypes
import random
import struct
import sys
from collections.abc import Callable, Sequence
from ctypes import byref, c_int, c_size_t, c_void_p
from pathlib import Path

NORMAL, TRANSPOSED = 111, 112
TO_DEVICE, TO_HOST = 1, 2
DEFAULT_ALGORITHM = 160
HALF, FLOAT = "e", "f"  # as `struct` calls them
BFLOAT = "bfloat16"  # the upper half of a float


def library(name: str) -> Path:
    (path,) = Path(sys.argv[1], "lib").glob(f"{name}.so.?")
    return path.absolute()


hip = ctypes.CDLL(library("libamdhip64"))
blas = ctypes.CDLL(library("libhipblas"))
if library("libhipblas").suffix == ".2":
    DATA_TYPES = COMPUTE_TYPES = {HALF: 150, FLOAT: 151, BFLOAT: 168}
else:
    DATA_TYPES, COMPUTE_TYPES = {HALF: 2, FLOAT: 0, BFLOAT: 14}, {HALF: 0, FLOAT: 2}


def ok(status: int) -> None:
    assert status == 0, f"status {status}"


def upload(data: bytes) -> c_void_p:
    pointer, size = c_void_p(), c_size_t(len(data))
    ok(hip.hipMalloc(byref(pointer), size))
    ok(hip.hipMemcpy(pointer, data, size, TO_DEVICE))
    return pointer


def pack(kind: str, values: Sequence[float]) -> bytes:
    if kind == BFLOAT:
        return b"".join(struct.pack(FLOAT, value)[2:] for value in values)
    return struct.pack(f"{len(values)}{kind}", *values)


def unpack(kind: str, data: bytes) -> list[float]:
    if kind == BFLOAT:
        kind, data = FLOAT, b"".join(b"\0\0" + data[at : at + 2] for at in range(0, len(data), 2))
    return [value for (value,) in struct.iter_unpack(kind, data)]


class DeviceArray:
    def __init__(self, values: Sequence[float], kind: str, repeats: int = 1) -> None:
        self._kind, self._data = kind, pack(kind, values) * repeats
        self.values = unpack(kind, pack(kind, values))
        self.pointer = upload(self._data)

    def download(self) -> list[float]:
        host = ctypes.create_string_buffer(len(self._data))
        ok(hip.hipMemcpy(host, self.pointer, c_size_t(len(host)), TO_HOST))
        return unpack(self._kind, host.raw)


def lines(values: list[float], count: int, interleaved: bool) -> list[list[float]]:
    """A matrix is stored by columns, so its rows are interleaved."""
    length = len(values) // count
    if interleaved:
        return [values[i::count] for i in range(count)]
    return [values[i * length : (i + 1) * length] for i in range(count)]


def check_each_gpu(wrong_cases: Callable[[c_void_p], Sequence[object]]) -> None:
    random.seed(1)
    count = c_int()
    ok(hip.hipGetDeviceCount(byref(count)))
    for device in range(count.value):
        handle = c_void_p()
        ok(hip.hipSetDevice(device))
        ok(blas.hipblasCreate(byref(handle)))
        if wrong := wrong_cases(handle):
            sys.exit("\n".join(f"wrong on GPU {device}: {case}" for case in wrong))
        ok(blas.hipblasDestroy(handle))
