// Each way in which a program first needs its device code. `use` returns HIP's status.
#include <hip/hip_ext.h>
#include <hip/hip_runtime.h>

#include <string>

__device__ int table[TABLE_SIZE];

__global__ void store(int *x) { *x = table[0] + 42; }

extern "C" int use(const char *text, int *x, hipStream_t stream) {
    const std::string how = text;
    const void *kernel = reinterpret_cast<const void *>(store);
    void *arguments[] = {&x};
    hipFuncAttributes attributes;
    hipFunction_t function;
    int number = 0;
    if (how == "launch") return store<<<1, 1, 0, stream>>>(x), hipGetLastError();
    if (how == "legacy") return hipLaunchKernel(kernel, 1, 1, arguments, 0, hipStreamLegacy);
    if (how == "thread") return hipLaunchKernel(kernel, 1, 1, arguments, 0, hipStreamPerThread);
    if (how == "spt") return hipLaunchKernel_spt(kernel, 1, 1, arguments, 0, nullptr);
    if (how == "ext") return hipExtLaunchKernel(kernel, 1, 1, arguments, 0, stream, nullptr, nullptr, 0);
    if (how == "config") {
        hipLaunchConfig_t config{1, 1, 0, stream, nullptr, 0};
        return hipLaunchKernelExC(&config, kernel, arguments);
    }
    if (how == "function")
        return hipGetFuncBySymbol(&function, kernel) ?: hipLaunchKernel(function, 1, 1, arguments, 0, stream);
    if (how == "attributes") return hipFuncGetAttributes(&attributes, kernel);
    if (how == "attribute") return hipFuncSetAttribute(kernel, hipFuncAttributeMaxDynamicSharedMemorySize, 64);
    if (how == "occupancy") return hipOccupancyMaxActiveBlocksPerMultiprocessor(&number, kernel, 32, 0);
    if (how == "symbol") return hipMemcpyToSymbol(HIP_SYMBOL(table), &number, sizeof number);
    if (size_t size; how == "size") return hipGetSymbolSize(&size, HIP_SYMBOL(table));
    if (hipGraph_t graph; how == "node") {
        hipGraphNode_t node;
        hipKernelNodeParams call{1, nullptr, const_cast<void *>(kernel), 1, arguments, 0};
        return hipGraphCreate(&graph, 0) ?: hipGraphAddKernelNode(&node, graph, nullptr, 0, &call);
    }
    return -1;
}
