"""The calls into ggml's HIP backend. Only a worker makes them."""

import ctypes
import struct
from ctypes import c_bool, c_int64, c_size_t, c_void_p
from typing import Any

from rocm_doctor.selftest.hip import StepError, memory_full

F32, Q8_0 = 0, 8  # Of enum ggml_type, which files store, so they never change.
Q8_0_BLOCK = struct.Struct("<e32b")  # A scale, and 32 multiples of it.
_CONTEXT_BYTES = 1 << 20


class _InitParams(ctypes.Structure):
    _fields_ = (("mem_size", c_size_t), ("mem_buffer", c_void_p), ("no_alloc", c_bool))


class Ggml:
    def __init__(self, library: ctypes.CDLL) -> None:
        self._library = library
        if not library.ggml_backend_cuda_get_device_count():
            raise StepError("backend-refused", "ggml's HIP backend left it out")

    def multiply(self, problem: Any) -> list[float]:
        """A, as quantised weights, times B. ggml stores A by rows."""
        m, n, k, ggml = problem["m"], problem["n"], problem["k"], self._library
        backend = self._make("ggml_backend_cuda_init", 0)
        context = self._make("ggml_init", _InitParams(_CONTEXT_BYTES, None, True))
        a = self._make("ggml_new_tensor_2d", context, Q8_0, c_int64(k), c_int64(m))
        b = self._make("ggml_new_tensor_2d", context, F32, c_int64(k), c_int64(n))
        product = self._make("ggml_mul_mat", context, a, b)
        graph = self._make("ggml_new_graph", context)
        ggml.ggml_build_forward_expand(graph, product)
        buffer = self._make("ggml_backend_alloc_ctx_tensors", context, backend)

        weights = [int(value) for row in range(m) for value in problem["a"][row::m]]
        blocks = (Q8_0_BLOCK.pack(1.0, *weights[at : at + 32]) for at in range(0, m * k, 32))
        for tensor, data in ((a, b"".join(blocks)), (b, struct.pack(f"{k * n}f", *problem["b"]))):
            ggml.ggml_backend_tensor_set(tensor, data, c_size_t(0), c_size_t(len(data)))
        if status := ggml.ggml_backend_graph_compute(backend, graph):
            raise StepError("runtime-error", f"ggml_backend_graph_compute returned status {status}")
        result = (ctypes.c_float * (m * n))()
        ggml.ggml_backend_tensor_get(product, result, c_size_t(0), c_size_t(ctypes.sizeof(result)))
        ggml.ggml_backend_buffer_free(buffer)
        ggml.ggml_free(context)
        ggml.ggml_backend_free(backend)
        return list(result)

    def _make(self, name: str, *arguments: object) -> c_void_p:
        function = self._library[name]
        function.restype = c_void_p
        if address := function(*arguments):
            return c_void_p(address)
        if "alloc" in name:
            raise memory_full(f"{name} failed")
        raise StepError("runtime-error", f"{name} failed")
