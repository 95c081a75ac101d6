// The matrix instructions in the forms that rocBLAS's small products do not reach, against the CPU.

#include <hip/hip_runtime.h>

#include <cstdio>
#include <random>

template <class T, int Count>
using Vector = T __attribute__((ext_vector_type(Count)));

// D = A x B + C, computed in two ways. B is stored by columns.
struct Problem {
  float a[16][16], b[16][16], c[16][16], d[2][16][16];
};

template <class V, class F>
__device__ V gather(F element) {
  V vector;
  for (int n = 0; n < sizeof vector / sizeof vector[0]; ++n) vector[n] = element(n);
  return vector;
}

__global__ void multiply(Problem* p) {
  [[maybe_unused]] const int line = threadIdx.x % 16, group = threadIdx.x / 16;
#if defined(__GFX12__)
  const auto a = gather<Vector<_Float16, 8>>([&](int n) { return p->a[line][8 * group + n]; });
  const auto b = gather<Vector<_Float16, 8>>([&](int n) { return p->b[line][8 * group + n]; });
  const auto c = gather<Vector<float, 8>>([&](int n) { return p->c[8 * group + n][line]; });
  const auto wide = __builtin_amdgcn_wmma_f32_16x16x16_f16_w32_gfx12(a, b, c);
  const auto narrow = __builtin_amdgcn_wmma_f16_16x16x16_f16_w32_gfx12(
      a, b, __builtin_convertvector(c, Vector<_Float16, 8>));
  for (int n = 0; n < 8; ++n) {
    p->d[0][8 * group + n][line] = wide[n];
    p->d[1][8 * group + n][line] = narrow[n];
  }
#elif defined(__GFX11__)
  // The half result goes to the high halves of its registers.
  const auto a = gather<Vector<_Float16, 16>>([&](int n) { return p->a[line][n]; });
  const auto b = gather<Vector<_Float16, 16>>([&](int n) { return p->b[line][n]; });
  const auto c = gather<Vector<float, 8>>([&](int n) { return p->c[2 * n + group][line]; });
  const auto high = gather<Vector<_Float16, 16>>([&](int n) { return n % 2 ? c[n / 2] : 99; });
  const auto wide = __builtin_amdgcn_wmma_f32_16x16x16_f16_w32(a, b, c);
  const auto narrow = __builtin_amdgcn_wmma_f16_16x16x16_f16_w32(a, b, high, true);
  for (int n = 0; n < 8; ++n) {
    p->d[0][2 * n + group][line] = wide[n];
    p->d[1][2 * n + group][line] = narrow[2 * n + 1];
  }
#elif defined(__GFX9__)
  // Each of the four blocks takes a quarter of the depth.
  const auto a = gather<Vector<_Float16, 4>>([&](int n) { return p->a[line][4 * group + n]; });
  const auto b = gather<Vector<_Float16, 4>>([&](int n) { return p->b[line][4 * group + n]; });
  Vector<float, 16> blocks[2] = {};
  blocks[0] = __builtin_amdgcn_mfma_f32_16x16x4f16(a, b, blocks[0], 0, 0, 0);
  for (int n = 0; n < 4; ++n)
    blocks[1] = __builtin_amdgcn_mfma_f32_16x16x1f32(a[n], b[n], blocks[1], 0, 0, 0);
  for (int form = 0; form < 2; ++form)
    for (int n = 0; n < 4; ++n) {
      const auto& d = blocks[form];
      p->d[form][4 * group + n][line] =
          d[n] + d[4 + n] + d[8 + n] + d[12 + n] + p->c[4 * group + n][line];
    }
#endif
}

int main() {
  Problem* p;
  hipDeviceProp_t properties;
  if (hipHostMalloc(&p, sizeof *p) || hipGetDeviceProperties(&properties, 0)) return 2;
  std::mt19937 random(1);
  for (auto* matrix : {p->a, p->b, p->c})
    for (int n = 0; n < 256; ++n) matrix[n / 16][n % 16] = int(random() % 19) - 9;
  multiply<<<1, properties.warpSize>>>(p);
  if (hipDeviceSynchronize()) return 2;

  int wrong = 0;
  for (int row = 0; row < 16; ++row)
    for (int column = 0; column < 16; ++column) {
      float sum = p->c[row][column];
      for (int k = 0; k < 16; ++k) sum += p->a[row][k] * p->b[column][k];
      for (const auto& d : p->d) wrong += d[row][column] != sum;
    }
  printf("%d of 512 results are wrong\n", wrong);
  return wrong != 0;
}
