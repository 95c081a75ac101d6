#include <hip/hip_runtime.h>

__global__ void root(float *x) { x[threadIdx.x] = sqrtf(x[threadIdx.x]); }

int main() {
    int version = 0;
    return hipRuntimeGetVersion(&version) != hipSuccess || version / 10000000 != HIP_VERSION_MAJOR;
}
