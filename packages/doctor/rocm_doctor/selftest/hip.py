"""The calls into HIP and hipBLAS. Only a worker makes them."""

import ctypes
import random
import struct
from ctypes import byref, c_int, c_int64, c_size_t, c_void_p
from functools import cached_property
from typing import Any

from rocm_doctor.environment.loaded import already_loaded

HIP_ERROR_NO_DEVICE, HIP_ERROR_PEER_ACCESS_ALREADY_ENABLED = 100, 704
OUT_OF_MEMORY = 2  # Both hipErrorOutOfMemory and HIPBLAS_STATUS_ALLOC_FAILED.
HOST_TO_DEVICE, DEVICE_TO_HOST = 1, 2
STREAM_NON_BLOCKING = 1
HIPBLAS_OP_N = 111
# rocBLAS's workspace and code objects. With less, it fails in ways that look like faults.
NEEDED_MEMORY = 128 << 20


class DeviceProperties(ctypes.Structure):
    """hipDeviceProp_tR0600, whose layout is fixed from ROCm 6.0 on."""

    _fields_ = (
        ("name", ctypes.c_char * 256),
        ("before_arch", ctypes.c_byte * 904),
        ("arch", ctypes.c_char * 256),
        ("after_arch", ctypes.c_byte * 56),
    )


class StepError(Exception):
    """Its arguments are a finding's id, and the cause."""


class Hip:
    """One of our libraries and those that it needs, bound as they would be in any program."""

    def __init__(self, path: str) -> None:
        self.library = already_loaded(path.rpartition("/")[2]) or ctypes.CDLL(path)

    def devices(self) -> list[dict[str, str]]:
        count = c_int()
        self._call("hipGetDeviceCount", byref(count), allow=HIP_ERROR_NO_DEVICE)
        devices = []
        for index in range(count.value):
            properties = DeviceProperties()
            self._call("hipGetDevicePropertiesR0600", byref(properties), index)
            target = properties.arch.decode().partition(":")[0]
            address = ctypes.create_string_buffer(64)
            self._call("hipDeviceGetPCIBusId", address, len(address), index)
            name = properties.name.decode(errors="replace")
            devices.append({"name": name, "target": target, "address": address.value.decode()})
        return devices

    def require_memory(self) -> None:
        free, total = c_size_t(), c_size_t()
        self._call("hipMemGetInfo", byref(free), byref(total))
        if free.value < NEEDED_MEMORY:
            raise memory_full(f"{free.value >> 20} of {total.value >> 20} MiB are free")

    def solve(self, problem: Any) -> list[float]:
        m, n, k, batch = (problem[name] for name in ("m", "n", "k", "batch"))
        precision, operation = problem["routine"][7], problem["routine"][8:]
        element = struct.Struct({"S": "f", "H": "e"}[precision])
        handle, stream = self._blas, self._stream() if problem["own_stream"] else c_void_p()
        self._call("hipblasSetStream", handle, stream)
        a, b, c = (self._upload(b"".join(map(element.pack, problem[name]))) for name in "abc")
        alpha, beta = element.pack(problem["alpha"]), element.pack(problem["beta"])
        plain, step_a, step_b, step_c = HIPBLAS_OP_N, c_int64(m * k), c_int64(k * n), c_int64(m * n)
        gemm = (plain, plain, m, n, k, alpha)
        arguments = {
            "gemm": (*gemm, a, m, b, k, beta, c, m),
            "gemmStridedBatched": (*gemm, a, m, step_a, b, k, step_b, beta, c, m, step_c, batch),
            "gemv": (plain, m, k, alpha, a, m, b, 1, beta, c, 1),
        }
        self._call(problem["routine"], handle, *arguments[operation])
        self._call("hipStreamSynchronize", stream)
        result = self._download(c, batch * m * n * element.size)
        self._free(a, b, c)
        return [value for (value,) in element.iter_unpack(result)]

    def wrong_bytes_in_round_trip(self, size: int) -> int:
        data = random.Random(size).randbytes(size)
        buffer = self._upload(data)
        arrived = self._download(buffer, size)
        self._free(buffer)
        return _wrong_bytes(arrived, data)

    def wrong_bytes_in_copy(self, source: int, destination: int, size: int, access: bool) -> int:
        if access:
            self._enable_peer_access(source, destination)
        data = random.Random(f"{source} {destination} {size} {access}").randbytes(size)
        self._call("hipSetDevice", destination)
        there = self._upload(bytes(size))
        self._call("hipSetDevice", source)
        here, stream = self._upload(data), self._stream()
        self._call("hipMemcpyPeerAsync", there, destination, here, source, c_size_t(size), stream)
        self._call("hipStreamSynchronize", stream)
        self._call("hipStreamDestroy", stream)
        self._call("hipSetDevice", destination)
        arrived = self._download(there, size)
        self._free(here, there)
        return _wrong_bytes(arrived, data)

    @cached_property
    def _blas(self) -> c_void_p:
        self.require_memory()
        handle = c_void_p()
        self._call("hipblasCreate", byref(handle))
        return handle

    def _enable_peer_access(self, device: int, other: int) -> None:
        possible = c_int()
        self._call("hipSetDevice", device)
        self._call("hipDeviceCanAccessPeer", byref(possible), device, other)
        if possible:
            done = HIP_ERROR_PEER_ACCESS_ALREADY_ENABLED
            self._call("hipDeviceEnablePeerAccess", other, 0, allow=done)

    def _stream(self) -> c_void_p:
        stream = c_void_p()
        self._call("hipStreamCreateWithFlags", byref(stream), STREAM_NON_BLOCKING)
        return stream

    def _upload(self, host: bytes) -> c_void_p:
        device, size = c_void_p(), c_size_t(len(host))
        self._call("hipMalloc", byref(device), size)
        self._call("hipMemcpy", device, host, size, HOST_TO_DEVICE)
        return device

    def _download(self, device: c_void_p, size: int) -> bytes:
        host = ctypes.create_string_buffer(size)
        self._call("hipMemcpy", host, device, c_size_t(size), DEVICE_TO_HOST)
        return host.raw

    def _free(self, *buffers: c_void_p) -> None:
        for buffer in buffers:
            self._call("hipFree", buffer)

    def _call(self, function: str, *arguments: object, allow: int = 0) -> None:
        status = self.library[function](*arguments)
        if status == OUT_OF_MEMORY:
            raise memory_full(f"{function} failed")
        if status not in (0, allow):
            raise StepError("runtime-error", f"{function} returned status {status}")


def _wrong_bytes(arrived: bytes, sent: bytes) -> int:
    if arrived == sent:
        return 0
    difference = int.from_bytes(arrived, "little") ^ int.from_bytes(sent, "little")
    return len(sent) - difference.to_bytes(len(sent), "little").count(0)


def memory_full(sign: str) -> StepError:
    return StepError("memory-full", f"its memory is full ({sign})")
