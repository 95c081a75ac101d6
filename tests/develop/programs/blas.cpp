#include <hip/hip_runtime_api.h>
#include <hipblas/hipblas.h>
#include <rocblas/rocblas.h>

#include <cstdio>

int main() {
  float x = 7, two = 2, three = 3, *on_gpu;
  hipblasHandle_t hipblas;
  rocblas_handle rocblas;
  if (hipblasCreate(&hipblas) || rocblas_create_handle(&rocblas)) return 1;
  if (hipMalloc(&on_gpu, sizeof x) || hipMemcpy(on_gpu, &x, sizeof x, hipMemcpyDefault)) return 1;
  if (hipblasSscal(hipblas, 1, &two, on_gpu, 1)) return 1;
  if (rocblas_sscal(rocblas, 1, &three, on_gpu, 1)) return 1;
  if (hipMemcpy(&x, on_gpu, sizeof x, hipMemcpyDefault)) return 1;
  std::printf("scaled %g\n", x);
}
