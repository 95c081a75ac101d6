#include <hip/hip_runtime.h>

#include <cstdio>

__global__ void square(int* x) { *x *= *x; }

int main() {
  int x = 12, *on_gpu;
  if (hipMalloc(&on_gpu, sizeof x) || hipMemcpy(on_gpu, &x, sizeof x, hipMemcpyDefault)) return 1;
  square<<<1, 1>>>(on_gpu);
  if (hipMemcpy(&x, on_gpu, sizeof x, hipMemcpyDefault)) return 1;
  std::printf("square %d\n", x);
}
