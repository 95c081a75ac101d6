// The matrix instructions in the forms that rocBLAS's small products do not reach, against the CPU.

#include "oracle.h"

constexpr int kForms = 11;

// D = A x B + C, computed in several ways. B is stored by columns.
struct Problem {
  float a[16][16], b[16][16], c[16][16], d[kForms][16][16];
  int forms;  // that the chip has
  // B by rows.
  f16 halves[16][16];
  i8 bytes[16][16];
};

template <class V, class F>
__device__ V gather(F element) {
  V vector;
  for (int n = 0; n < sizeof vector / sizeof vector[0]; ++n) vector[n] = element(n);
  return vector;
}

// From small whole numbers, which lose nothing.
template <int Count>
__device__ Vector<i16, Count> brains(const float* values) {
  return gather<Vector<i16, Count>>([&](int n) { return as<u32>(values[n]) >> 16; });
}

template <int Count>
__device__ Vector<i32, Count / 4> bytes(const float* values, int added = 0) {
  const auto packed = gather<Vector<i8, Count>>([&](int n) { return int(values[n]) + added; });
  return as<Vector<i32, Count / 4>>(packed);
}

// The fifth form's B is larger by this than the others', and so fits only an unsigned byte.
constexpr int kRaised = 200;

// Eight values, or zeros, as 8-bit floats.
#define EIGHT(type, values, is_there)                                                  \
  gather<Vector<i32>>([&](int n) {                                                     \
    const float* v = values + 4 * n;                                                   \
    const int low = __builtin_amdgcn_cvt_pk_##type##_f32(v[0], v[1], 0, false);        \
    return is_there ? __builtin_amdgcn_cvt_pk_##type##_f32(v[2], v[3], low, true) : 0; \
  })
#define EACH_MIX(X) X(5, fp8, fp8) X(6, fp8, bf8) X(7, bf8, fp8) X(8, bf8, bf8)

__global__ void multiply(Problem* p) {
  [[maybe_unused]] const int line = threadIdx.x % 16, group = threadIdx.x / 16;
#if defined(__GFX12__)
  const auto a = gather<Vector<_Float16, 8>>([&](int n) { return p->a[line][8 * group + n]; });
  const auto b = gather<Vector<_Float16, 8>>([&](int n) { return p->b[line][8 * group + n]; });
  const auto c = gather<Vector<float, 8>>([&](int n) { return p->c[8 * group + n][line]; });
  const auto wide = __builtin_amdgcn_wmma_f32_16x16x16_f16_w32_gfx12(a, b, c);
  const auto narrow = __builtin_amdgcn_wmma_f16_16x16x16_f16_w32_gfx12(
      a, b, __builtin_convertvector(c, Vector<_Float16, 8>));
  const float *row = p->a[line] + 8 * group, *column = p->b[line] + 8 * group;
  const auto whole = __builtin_convertvector(c, Vector<i32, 8>);
  const auto brain =
      __builtin_amdgcn_wmma_f32_16x16x16_bf16_w32_gfx12(brains<8>(row), brains<8>(column), c);
  const auto both_signed = __builtin_amdgcn_wmma_i32_16x16x16_iu8_w32_gfx12(
      true, bytes<8>(row), true, bytes<8>(column), whole, true);
  const auto one_signed = __builtin_amdgcn_wmma_i32_16x16x16_iu8_w32_gfx12(
      true, bytes<8>(row), false, bytes<8>(column, kRaised), whole, false);
  for (int n = 0; n < 8; ++n) {
    p->d[2][8 * group + n][line] = brain[n];
    p->d[3][8 * group + n][line] = both_signed[n];
    p->d[4][8 * group + n][line] = one_signed[n];
    p->d[0][8 * group + n][line] = wide[n];
    p->d[1][8 * group + n][line] = narrow[n];
  }
  const auto store = [&](int form, auto d) {
    for (int n = 0; n < 8; ++n) p->d[form][8 * group + n][line] = d[n];
    p->forms = form + 1;
  };
#define MIX(form, x, y)                                                 \
  store(form, __builtin_amdgcn_wmma_f32_16x16x16_##x##_##y##_w32_gfx12( \
                  EIGHT(x, row, true), EIGHT(y, column, true), c));
  EACH_MIX(MIX)
  const auto halves = __builtin_amdgcn_global_load_tr_b128_v8i16((Vector<i16, 8> __attribute__((
      address_space(1)))*)&p->halves[8 * group + line % 8][line / 8 * 8]);
  store(9, __builtin_amdgcn_wmma_f32_16x16x16_f16_w32_gfx12(a, as<Vector<f16, 8>>(halves), c));
  const auto octets = __builtin_amdgcn_global_load_tr_b64_v2i32((Vector<i32> __attribute__((
      address_space(1)))*)&p->bytes[8 * group + line / 8 * 4 + line % 4][line / 4 % 2 * 8]);
  store(10, __builtin_amdgcn_wmma_i32_16x16x16_iu8_w32_gfx12(true, bytes<8>(row), true, octets,
                                                             whole, false));
#elif defined(__GFX11__)
  p->forms = 5;
  // The half result goes to the high halves of its registers.
  const auto a = gather<Vector<_Float16, 16>>([&](int n) { return p->a[line][n]; });
  const auto b = gather<Vector<_Float16, 16>>([&](int n) { return p->b[line][n]; });
  const auto c = gather<Vector<float, 8>>([&](int n) { return p->c[2 * n + group][line]; });
  const auto high = gather<Vector<_Float16, 16>>([&](int n) { return n % 2 ? c[n / 2] : 99; });
  const auto wide = __builtin_amdgcn_wmma_f32_16x16x16_f16_w32(a, b, c);
  const auto narrow = __builtin_amdgcn_wmma_f16_16x16x16_f16_w32(a, b, high, true);
  const float *row = p->a[line], *column = p->b[line];
  const auto whole = __builtin_convertvector(c, Vector<i32, 8>);
  const auto brain =
      __builtin_amdgcn_wmma_f32_16x16x16_bf16_w32(brains<16>(row), brains<16>(column), c);
  const auto both_signed = __builtin_amdgcn_wmma_i32_16x16x16_iu8_w32(
      true, bytes<16>(row), true, bytes<16>(column), whole, true);
  const auto one_signed = __builtin_amdgcn_wmma_i32_16x16x16_iu8_w32(
      true, bytes<16>(row), false, bytes<16>(column, kRaised), whole, false);
  for (int n = 0; n < 8; ++n) {
    p->d[2][2 * n + group][line] = brain[n];
    p->d[3][2 * n + group][line] = both_signed[n];
    p->d[4][2 * n + group][line] = one_signed[n];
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

  const auto store = [&](int form, auto d) {
    for (int n = 0; n < 4; ++n) p->d[form][4 * group + n][line] = d[n];
    p->forms = form + 1;
  };
  const float *row = p->a[line] + 4 * group, *column = p->b[line] + 4 * group;
  const auto c = gather<Vector<float, 4>>([&](int n) { return p->c[4 * group + n][line]; });
  const auto whole = __builtin_convertvector(c, Vector<i32, 4>);
#ifdef __gfx908__
  const auto half =
      __builtin_amdgcn_mfma_f32_16x16x8bf16(brains<2>(row), brains<2>(column), c, 0, 0, 0);
  store(2, __builtin_amdgcn_mfma_f32_16x16x8bf16(brains<2>(row + 2), brains<2>(column + 2), half, 0,
                                                 0, 0));
#else
  store(2,
        __builtin_amdgcn_mfma_f32_16x16x16bf16_1k(brains<4>(row), brains<4>(column), c, 0, 0, 0));
#endif
#ifdef __gfx942__
  // Half of the depth is zeros.
  const float *long_row = p->a[line] + group % 2 * 8, *long_column = p->b[line] + group % 2 * 8;
  store(3, __builtin_amdgcn_mfma_i32_16x16x32_i8(group < 2 ? as<i64>(bytes<8>(long_row)) : 0,
                                                 as<i64>(bytes<8>(long_column)), whole, 0, 0, 0));
#else
  store(3,
        __builtin_amdgcn_mfma_i32_16x16x16i8(bytes<4>(row).x, bytes<4>(column).x, whole, 0, 0, 0));
#endif
#ifndef __gfx908__
  auto precise = gather<Vector<double, 4>>([&](int n) { return p->c[4 * n + group][line]; });
  for (int n = 0; n < 4; ++n)
    precise = __builtin_amdgcn_mfma_f64_16x16x4f64(row[n], column[n] + kRaised, precise, 0, 0, 0);
  for (int n = 0; n < 4; ++n) p->d[4][4 * n + group][line] = precise[n];
  p->forms = 5;
#endif
#ifdef __gfx942__
#define MIX(form, x, y)                                                                            \
  store(form, __builtin_amdgcn_mfma_f32_16x16x32_##x##_##y(as<i64>(EIGHT(x, long_row, group > 1)), \
                                                           as<i64>(EIGHT(y, long_column, true)),   \
                                                           c, 0, 0, 0));
  EACH_MIX(MIX)
  // The low bits of these fractions must be cut off.
  const auto padded = [](const float* values) {
    return gather<Vector<float>>([&](int n) { return as<float>(as<u32>(values[n]) | 0x1fff); });
  };
  const auto half = __builtin_amdgcn_mfma_f32_16x16x8_xf32(padded(row), padded(column), c, 0, 0, 0);
  store(9,
        __builtin_amdgcn_mfma_f32_16x16x8_xf32(padded(row + 2), padded(column + 2), half, 0, 0, 0));
#endif
#endif
}

int main() {
  Problem* const p = shared<Problem>();
  hipDeviceProp_t properties;
  if (hipGetDeviceProperties(&properties, 0)) return 2;
  std::mt19937 random(1);
  for (auto* matrix : {p->a, p->b, p->c})
    for (int n = 0; n < 256; ++n) matrix[n / 16][n % 16] = int(random() % 17) - 8;
  for (int n = 0; n < 256; ++n)
    p->halves[n / 16][n % 16] = p->bytes[n / 16][n % 16] = p->b[n % 16][n / 16];
  p->forms = 0;
  multiply<<<1, properties.warpSize>>>(p);
  finish();

  Score score;
  for (int form = 0; form < p->forms; ++form)
    for (int n = 0; n < 256; ++n) {
      const int row = n / 16, column = n % 16, added = form == 4 ? kRaised : 0;
      float sum = p->c[row][column];
      for (int k = 0; k < 16; ++k) sum += p->a[row][k] * (p->b[column][k] + added);
      score.compare("D", form * 256 + n, as<u32>(p->d[form][row][column] + 0), as<u32>(sum + 0));
    }
  return score.report();
}
