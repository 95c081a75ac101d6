"""HIP Python compiles a kernel, launches it, and calls each library."""

import ctypes

import numpy
from hip import hip, hipblas, hipfft, hiprand, hiprtc, hipsolver, hipsparse, roctx

SOURCE = b"""
extern "C" __global__ void square(float *x) { x[threadIdx.x] *= x[threadIdx.x]; }
"""


def ok(result):
    status, *values = result
    assert int(status) == 0, status
    return values[0] if len(values) == 1 else values


properties = hip.hipDeviceProp_t()
ok(hip.hipGetDeviceProperties(properties, 0))
program = ok(hiprtc.hiprtcCreateProgram(SOURCE, b"square", 0, [], []))
ok(hiprtc.hiprtcCompileProgram(program, 1, [b"--offload-arch=" + properties.gcnArchName]))
code = bytearray(ok(hiprtc.hiprtcGetCodeSize(program)))
ok(hiprtc.hiprtcGetCode(program, code))
kernel = ok(hip.hipModuleGetFunction(ok(hip.hipModuleLoadData(code)), b"square"))

x = numpy.arange(8, dtype="float32")
on_gpu = ok(hip.hipMalloc(x.nbytes))
ok(hip.hipMemcpy(on_gpu, x, x.nbytes, hip.hipMemcpyKind.hipMemcpyHostToDevice))
ok(hip.hipModuleLaunchKernel(kernel, 1, 1, 1, 8, 1, 1, 0, None, None, extra=(on_gpu,)))
factor = ctypes.c_float(2)
ok(hipblas.hipblasSscal(ok(hipblas.hipblasCreate()), 8, ctypes.addressof(factor), on_gpu, 1))
ok(hip.hipMemcpy(x, on_gpu, x.nbytes, hip.hipMemcpyKind.hipMemcpyDeviceToHost))
print(x.astype(int).tolist())

ok(hipsparse.hipsparseCreate())
ok(hipsolver.hipsolverCreate())
ok(hipfft.hipfftCreate())
ok(hiprand.hiprandCreateGenerator(hiprand.hiprandRngType.HIPRAND_RNG_PSEUDO_PHILOX4_32_10))
roctx.roctxMarkA(b"done")
