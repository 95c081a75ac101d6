// Written for CUDA: scales a matrix with a kernel, and multiplies it with cuBLAS.
#include <cublas_v2.h>
#include <cuda_runtime.h>

#include <cstdio>

constexpr int N = 9;

__global__ void scale_columns(float* a) {
  __shared__ float factor;
  if (threadIdx.x == 0) factor = blockIdx.x + 1;
  __syncthreads();
  a[blockIdx.x * N + threadIdx.x] *= factor;
}

int main() {
  float a[N * N], product[N * N], *on_gpu, one = 1, zero = 0;
  for (int i = 0; i < N * N; ++i) a[i] = i * i % 11 - 5;
  cublasHandle_t blas;
  if (cudaMalloc(&on_gpu, 2 * sizeof a) != cudaSuccess) return 1;
  if (cublasCreate(&blas) != CUBLAS_STATUS_SUCCESS) return 1;
  if (cudaMemcpy(on_gpu, a, sizeof a, cudaMemcpyHostToDevice)) return 1;
  scale_columns<<<N, N>>>(on_gpu);
  if (cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_T, N, N, N, &one, on_gpu, N, on_gpu, N, &zero,
                  on_gpu + N * N, N))
    return 1;
  if (cudaMemcpy(product, on_gpu + N * N, sizeof a, cudaMemcpyDeviceToHost)) return 1;
  int right = 0;
  for (int i = 0; i < N * N; ++i) {
    float sum = 0;
    for (int k = 0; k < N; ++k) sum += a[k * N + i % N] * a[k * N + i / N] * (k + 1) * (k + 1);
    right += sum == product[i];
  }
  std::printf("%d of %d are right\n", right, N * N);
}
