// rocFFT compiles a plan's kernels itself, so they pass through no pack and no hipLaunchKernel.

#include <hip/hip_runtime_api.h>

#include "loader.h"

EXPORT hipError_t hip_kernel_loader_load_module(hipModule_t *module, const void *code) {
    return can_launch(CALLER) ? hipModuleLoadData(module, code) : hipErrorNoBinaryForGpu;
}
