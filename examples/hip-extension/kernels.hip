#include "kernels.h"

#include <hip/hip_runtime.h>
#include <hipblas/hipblas.h>

#include <memory>
#include <stdexcept>

namespace {

void check(hipError_t error) {
  if (error != hipSuccess) throw std::runtime_error(hipGetErrorString(error));
}

void check(hipblasStatus_t status) {
  if (status != HIPBLAS_STATUS_SUCCESS) throw std::runtime_error(hipblasStatusToString(status));
}

template <typename T>
class OnGpu {
 public:
  explicit OnGpu(const std::vector<T>& values) : size_(values.size()) {
    void* memory = nullptr;
    check(hipMalloc(&memory, size_ * sizeof(T)));
    memory_.reset(memory);
    check(hipMemcpy(memory, values.data(), size_ * sizeof(T), hipMemcpyHostToDevice));
  }

  template <typename As = T>
  As* data() const {
    return static_cast<As*>(memory_.get());
  }

  std::vector<T> read() const {
    check(hipGetLastError());
    std::vector<T> values(size_);
    check(hipMemcpy(values.data(), data(), size_ * sizeof(T), hipMemcpyDeviceToHost));
    return values;
  }

 private:
  size_t size_;
  std::unique_ptr<void, decltype(&hipFree)> memory_{nullptr, hipFree};
};

__global__ void sum_kernel(const float* values, size_t count, float* total) {
  float sum = 0;
  // warpSize is 32 on RDNA and 64 on GCN and CDNA.
  for (size_t i = threadIdx.x; i < count; i += warpSize) sum += values[i];
  // In place of __shfl_xor_sync(0xffffffff, ...), whose mask has too few bits for HIP.
  for (int distance = warpSize / 2; distance > 0; distance /= 2) sum += __shfl_xor(sum, distance);
  if (threadIdx.x == 0) *total = sum;
}

// In place of CUDA's __vsub4. For __vsubss4, use __builtin_elementwise_sub_sat on signed bytes.
__device__ uint32_t subtract4(uint32_t a, uint32_t b) {
  using Bytes = uint8_t __attribute__((ext_vector_type(4)));
  return __builtin_bit_cast(uint32_t, __builtin_bit_cast(Bytes, a) - __builtin_bit_cast(Bytes, b));
}

__global__ void subtract_kernel(uint32_t* a, const uint32_t* b, size_t count) {
  const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < count) a[i] = subtract4(a[i], b[i]);
}

}  // namespace

float warp_sum(const std::vector<float>& values) {
  int device = 0, lanes = 0;
  check(hipGetDevice(&device));
  check(hipDeviceGetAttribute(&lanes, hipDeviceAttributeWarpSize, device));
  const OnGpu<float> input(values), total({0});
  sum_kernel<<<1, lanes>>>(input.data(), values.size(), total.data());
  return total.read()[0];
}

std::vector<uint32_t> subtract_bytes(const std::vector<uint32_t>& a, const std::vector<uint32_t>& b) {
  constexpr unsigned kBlock = 256;
  const OnGpu<uint32_t> left(a), right(b);
  subtract_kernel<<<a.size() / kBlock + 1, kBlock>>>(left.data(), right.data(), a.size());
  return left.read();
}

std::vector<uint16_t> hgemm(const std::vector<uint16_t>& a, const std::vector<uint16_t>& b, int m,
                            int n, int k) {
  const OnGpu<uint16_t> left(a), right(b), product(std::vector<uint16_t>(size_t(m) * n));
  hipblasHandle_t handle;
  check(hipblasCreate(&handle));
  const std::unique_ptr<void, decltype(&hipblasDestroy)> owner(handle, hipblasDestroy);
  // hipblasHalf has the bits of a half, but is an integer type: copy them, and never convert.
  const auto one = __builtin_bit_cast(hipblasHalf, _Float16(1));
  const auto zero = __builtin_bit_cast(hipblasHalf, _Float16(0));
  // BLAS stores columns, so this asks for the transpose: b' times a'.
  check(hipblasHgemm(handle, HIPBLAS_OP_N, HIPBLAS_OP_N, n, m, k, &one, right.data<hipblasHalf>(), n,
                     left.data<hipblasHalf>(), k, &zero, product.data<hipblasHalf>(), n));
  return product.read();
}
