#include <hip/hip_runtime.h>

#include <cstdio>

__device__ int factor = 6;

__global__ void product(int *result, int other) { *result = factor * other; }

extern "C" int print() {
    int *device, host;
    if (hipMalloc(&device, sizeof host)) return 1;
    product<<<1, 1>>>(device, 7);
    if (hipGetLastError() || hipMemcpy(&host, device, sizeof host, hipMemcpyDefault)) return 1;
    return std::printf("%d\n", host) < 0;
}
