"""The calls into HIP. Only a worker makes them."""

import ctypes
import random
from collections.abc import Iterator, Sequence
from ctypes import byref, c_int, c_size_t, c_void_p

from rocm_doctor.environment.loaded import already_loaded

HIP_ERROR_NO_DEVICE, HIP_ERROR_PEER_ACCESS_ALREADY_ENABLED = 100, 704
OUT_OF_MEMORY = 2  # Both hipErrorOutOfMemory and HIPBLAS_STATUS_ALLOC_FAILED.
HOST_TO_DEVICE, DEVICE_TO_HOST = 1, 2
STREAM_NON_BLOCKING = 1
# A library's workspace and code objects. With less, it fails in ways that look like faults.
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

    library: ctypes.CDLL

    def load(self, path: str) -> None:
        self.library = already_loaded(path.rpartition("/")[2]) or ctypes.CDLL(path)

    def devices(self) -> list[dict[str, str]]:
        count = c_int()
        self.call("hipGetDeviceCount", byref(count), allow=HIP_ERROR_NO_DEVICE)
        devices = []
        for index in range(count.value):
            properties = DeviceProperties()
            self.call("hipGetDevicePropertiesR0600", byref(properties), index)
            target = properties.arch.decode().partition(":")[0]
            address = ctypes.create_string_buffer(64)
            self.call("hipDeviceGetPCIBusId", address, len(address), index)
            name = properties.name.decode(errors="replace")
            devices.append({"name": name, "target": target, "address": address.value.decode()})
        return devices

    def select(self, target: str) -> None:
        # No kernel may run on a GPU that has none, or that an override has disguised.
        if (targets := [device["target"] for device in self.devices()]) != [target]:
            cause = f"HIP offered {targets} where one {target} was selected"
            raise StepError("runtime-error", cause)

    def require_memory(self) -> None:
        free, total = c_size_t(), c_size_t()
        self.call("hipMemGetInfo", byref(free), byref(total))
        if free.value < NEEDED_MEMORY:
            raise memory_full(f"{free.value >> 20} of {total.value >> 20} MiB are free")

    def wrong_bytes_in_round_trip(self, size: int) -> list[int]:
        data = random.Random(size).randbytes(size)
        buffer = self.upload(data)
        arrived = self.download(buffer, size)
        self.free(buffer)
        return [_wrong_bytes(arrived, data)]

    def wrong_bytes_in_copies(
        self, size: int, access: bool, pairs: Sequence[tuple[int, int]]
    ) -> Iterator[int]:
        for source, to in pairs:
            if access:
                self._enable_peer_access(source, to)
            data = random.Random(f"{source} {to} {size} {access}").randbytes(size)
            self.call("hipSetDevice", to)
            there = self.upload(bytes(size))
            self.call("hipSetDevice", source)
            here, stream = self.upload(data), self.stream()
            self.call("hipMemcpyPeerAsync", there, to, here, source, c_size_t(size), stream)
            self.call("hipStreamSynchronize", stream)
            self.call("hipStreamDestroy", stream)
            self.call("hipSetDevice", to)
            arrived = self.download(there, size)
            self.free(here, there)
            yield _wrong_bytes(arrived, data)

    def _enable_peer_access(self, device: int, other: int) -> None:
        possible = c_int()
        self.call("hipSetDevice", device)
        self.call("hipDeviceCanAccessPeer", byref(possible), device, other)
        if possible:
            done = HIP_ERROR_PEER_ACCESS_ALREADY_ENABLED
            self.call("hipDeviceEnablePeerAccess", other, 0, allow=done)

    def stream(self) -> c_void_p:
        stream = c_void_p()
        self.call("hipStreamCreateWithFlags", byref(stream), STREAM_NON_BLOCKING)
        return stream

    def upload(self, host: bytes) -> c_void_p:
        device, size = c_void_p(), c_size_t(len(host))
        self.call("hipMalloc", byref(device), size)
        self.call("hipMemcpy", device, host, size, HOST_TO_DEVICE)
        return device

    def download(self, device: c_void_p, size: int) -> bytes:
        host = ctypes.create_string_buffer(size)
        self.call("hipMemcpy", host, device, c_size_t(size), DEVICE_TO_HOST)
        return host.raw

    def free(self, *buffers: c_void_p) -> None:
        for buffer in buffers:
            self.call("hipFree", buffer)

    def call(
        self, function: str, *arguments: object, allow: int = 0, full: int = OUT_OF_MEMORY
    ) -> None:
        status = self.library[function](*arguments)
        if status == full:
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
