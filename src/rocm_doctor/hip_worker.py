"""The only code that loads ROCm. It runs as a child process, because it may crash or hang.

It reads one JSON request from stdin and writes one JSON reply to stdout. It is run by file name,
so it imports nothing from its package.
"""

import ctypes
import json
import os
import resource
import signal
import struct
import sys
from ctypes import byref, c_int, c_size_t, c_void_p
from typing import Any

PR_SET_PDEATHSIG = 1
HIP_ERROR_NO_DEVICE = 100
OUT_OF_MEMORY = 2  # Both hipErrorOutOfMemory and HIPBLAS_STATUS_ALLOC_FAILED.
HOST_TO_DEVICE, DEVICE_TO_HOST = 1, 2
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


class CallError(Exception):
    pass


def call(library: ctypes.CDLL, function: str, *arguments: object) -> None:
    status = library[function](*arguments)
    if status == OUT_OF_MEMORY:
        raise MemoryError(f"{function} ran out of memory")
    if status:
        raise CallError(f"{function} returned status {status}")


def list_devices(hip: ctypes.CDLL) -> list[dict[str, str]]:
    count = c_int()
    if hip.hipGetDeviceCount(byref(count)) == HIP_ERROR_NO_DEVICE:
        return []
    call(hip, "hipGetDeviceCount", byref(count))
    devices = []
    for index in range(count.value):
        properties = DeviceProperties()
        call(hip, "hipGetDevicePropertiesR0600", byref(properties), index)
        target = properties.arch.decode().partition(":")[0]
        devices.append({"name": properties.name.decode(errors="replace"), "target": target})
    return devices


def upload(hip: ctypes.CDLL, host: bytes) -> c_void_p:
    device, size = c_void_p(), c_size_t(len(host))
    call(hip, "hipMalloc", byref(device), size)
    call(hip, "hipMemcpy", device, host, size, HOST_TO_DEVICE)
    return device


def solve(hip: ctypes.CDLL, blas: ctypes.CDLL, handle: c_void_p, problem: Any) -> list[float]:
    m, n, k, plain = problem["m"], problem["n"], problem["k"], HIPBLAS_OP_N
    precision, operation = problem["routine"][-5], problem["routine"][-4:]
    element = struct.Struct({"S": "f", "H": "e"}[precision])
    a, b, c = (upload(hip, b"".join(map(element.pack, problem[name]))) for name in "abc")
    alpha, beta = element.pack(problem["alpha"]), element.pack(problem["beta"])
    arguments = {
        "gemm": (plain, plain, m, n, k, alpha, a, m, b, k, beta, c, m),
        "gemv": (plain, m, k, alpha, a, m, b, 1, beta, c, 1),
    }
    call(blas, problem["routine"], handle, *arguments[operation])
    call(hip, "hipDeviceSynchronize")
    result = ctypes.create_string_buffer(m * n * element.size)
    call(hip, "hipMemcpy", result, c, c_size_t(ctypes.sizeof(result)), DEVICE_TO_HOST)
    for buffer in (a, b, c):
        call(hip, "hipFree", buffer)
    return [value for (value,) in element.iter_unpack(result.raw)]


def answer(request: Any) -> dict[str, object]:
    hip = ctypes.CDLL(request["hip"])
    devices = list_devices(hip)
    if "problems" not in request:
        return {"devices": devices}
    # A launch on a GPU that has no kernels is a segfault.
    if (targets := [device["target"] for device in devices]) != [request["target"]]:
        raise CallError(f"HIP offered {targets} where one {request['target']} was selected")
    free, total = c_size_t(), c_size_t()
    call(hip, "hipMemGetInfo", byref(free), byref(total))
    if free.value < NEEDED_MEMORY:
        raise MemoryError(f"{free.value >> 20} of {total.value >> 20} MiB are free")
    blas, handle = ctypes.CDLL(request["hipblas"]), c_void_p()
    call(blas, "hipblasCreate", byref(handle))
    values = [solve(hip, blas, handle, problem) for problem in request["problems"]]
    call(blas, "hipblasDestroy", handle)
    return {"values": values}


def main() -> None:
    # Do not outlive a parent that is killed, nor leave a core file in the user's folder.
    ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGKILL))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with os.fdopen(os.dup(1), "w") as replies:
        os.dup2(2, 1)  # ROCm's libraries log to stdout too.
        try:
            reply = answer(json.load(sys.stdin))
        except MemoryError as error:
            reply = {"memory_full": str(error)}
        except (CallError, OSError, AttributeError) as error:
            reply = {"error": str(error)}
        json.dump(reply, replies)


if __name__ == "__main__":
    main()
