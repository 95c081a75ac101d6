// The cosine between each two of some vectors. Exits with 1 unless the CPU agrees.

#include <hip/hip_runtime.h>
#include <hipblas/hipblas.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <vector>

#define CHECK(call) \
  if (const int status = call) std::fprintf(stderr, "%s failed: %d\n", #call, status), std::exit(1)

constexpr int kVectors = 12, kLength = 20;

__global__ void normalise(float* vectors) {
  float* mine = vectors + threadIdx.x * kLength;
  float squares = 0;
  for (int i = 0; i < kLength; ++i) squares += mine[i] * mine[i];
  for (int i = 0; i < kLength; ++i) mine[i] *= rsqrtf(squares);
}

int main() {
  std::vector<float> vectors(kVectors * kLength), cosines(kVectors * kVectors);
  for (size_t i = 0; i < vectors.size(); ++i) vectors[i] = std::sin(float(i * i));

  float *in, *out;
  CHECK(hipMalloc(&in, vectors.size() * sizeof(float)));
  CHECK(hipMalloc(&out, cosines.size() * sizeof(float)));
  CHECK(hipMemcpy(in, vectors.data(), vectors.size() * sizeof(float), hipMemcpyDefault));
  normalise<<<1, kVectors>>>(in);
  CHECK(hipGetLastError());

  hipblasHandle_t blas;
  const float one = 1, zero = 0;
  CHECK(hipblasCreate(&blas));
  CHECK(hipblasSgemm(blas, HIPBLAS_OP_T, HIPBLAS_OP_N, kVectors, kVectors, kLength, &one, in,
                     kLength, in, kLength, &zero, out, kVectors));
  CHECK(hipMemcpy(cosines.data(), out, cosines.size() * sizeof(float), hipMemcpyDefault));
  CHECK(hipblasDestroy(blas));

  const auto dot = [&](int a, int b) {
    const float* first = &vectors[a * kLength];
    return std::inner_product(first, first + kLength, &vectors[b * kLength], 0.0);
  };
  int right = 0;
  for (int a = 0; a < kVectors; ++a)
    for (int b = 0; b < kVectors; ++b)
      right += std::abs(cosines[a * kVectors + b] - dot(a, b) / std::sqrt(dot(a, a) * dot(b, b))) < 1e-5;
  std::printf("%d of %zu cosines are the CPU's\n", right, cosines.size());
  return right != int(cosines.size());
}
