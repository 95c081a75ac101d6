"""ggml's HIP backend: one token through Q8_0 weights, with the kernels that generate text."""

import ctypes
import random
import struct
from ctypes import c_bool, c_int64, c_size_t, c_void_p

from rocm_doctor.selftest.blas_problem import Problem, mismatches
from rocm_doctor.selftest.hip import Hip, StepError, memory_full
from rocm_doctor.selftest.libraries import SelfTest
from rocm_doctor.selftest.worker import Step

F32, Q8_0 = 0, 8  # Of enum ggml_type, which files store, so they never change.
Q8_0_BLOCK = struct.Struct("<e32b")  # A scale, and 32 multiples of it.
_CONTEXT_BYTES = 1 << 20


class _InitParams(ctypes.Structure):
    _fields_ = (("mem_size", c_size_t), ("mem_buffer", c_void_p), ("no_alloc", c_bool))


def problem() -> Problem:
    # Rows as long as a model's: one warp covers a short one, and the others would go untested.
    generator, m, k = random.Random("ggml"), 8, 4096
    a, b = (generator.choices(range(-127, 128), k=n) for n in (m * k, k))
    # ggml quantises B too, each 32 values to 127 steps of their largest. So that stays exact.
    b[::32] = [127] * (k // 32)
    return Problem("ggml_mul_mat", m, 1, k, 1, 1, 0, a, b, [0] * m)


def start(hip: Hip) -> None:
    hip.require_memory()
    if not hip.library.ggml_backend_cuda_get_device_count():
        raise StepError("backend-refused", "ggml's HIP backend left it out")


def multiply(hip: Hip) -> list[str]:
    """A, as quantised weights, times B. ggml stores A by rows."""
    p, ggml = problem(), hip.library
    m, n, k = p.m, p.n, p.k

    def make(name: str, *arguments: object) -> c_void_p:
        function = ggml[name]
        function.restype = c_void_p
        if address := function(*arguments):
            return c_void_p(address)
        if "alloc" in name:
            raise memory_full(f"{name} failed")
        raise StepError("runtime-error", f"{name} failed")

    backend = make("ggml_backend_cuda_init", 0)
    context = make("ggml_init", _InitParams(_CONTEXT_BYTES, None, True))
    a = make("ggml_new_tensor_2d", context, Q8_0, c_int64(k), c_int64(m))
    b = make("ggml_new_tensor_2d", context, F32, c_int64(k), c_int64(n))
    product = make("ggml_mul_mat", context, a, b)
    graph = make("ggml_new_graph", context)
    ggml.ggml_build_forward_expand(graph, product)
    buffer = make("ggml_backend_alloc_ctx_tensors", context, backend)

    weights = [value for row in range(m) for value in p.a[row::m]]
    blocks = (Q8_0_BLOCK.pack(1.0, *weights[at : at + 32]) for at in range(0, m * k, 32))
    for tensor, data in ((a, b"".join(blocks)), (b, struct.pack(f"{k * n}f", *p.b))):
        ggml.ggml_backend_tensor_set(tensor, data, c_size_t(0), c_size_t(len(data)))
    if status := ggml.ggml_backend_graph_compute(backend, graph):
        raise StepError("runtime-error", f"ggml_backend_graph_compute returned status {status}")
    result = (ctypes.c_float * (m * n))()
    ggml.ggml_backend_tensor_get(product, result, c_size_t(0), c_size_t(ctypes.sizeof(result)))
    ggml.ggml_backend_buffer_free(buffer)
    ggml.ggml_free(context)
    ggml.ggml_backend_free(backend)
    return mismatches(p, list(result))


TEST = SelfTest(
    check="backend",
    claim="ggml's Q8_0 matmul matches the CPU",
    steps=[Step("starting ggml", start), Step("running ggml_mul_mat", multiply, on_gpu=True)],
    follows=True,
    lack=("no-ggml-kernels", "llama.cpp"),
    suspects=("GGML_",),
    public=(
        *("GGML_BACKEND_PATH", "GGML_CUDA_P2P", "GGML_CUDA_DEVICES"),
        *("GGML_CUDA_ENABLE_UNIFIED_MEMORY", "GGML_CUDA_DISABLE_GRAPHS"),
    ),
)
