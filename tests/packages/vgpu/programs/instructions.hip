// The oracle for instructions: the same C++ runs on the GPU and on the CPU, and must agree.

#include <cmath>
#include <cstring>
#include <vector>

#include "oracle.h"

// One value for every NaN, whose payload is not specified.
BOTH u64 bits(float value) { return value == value ? as<u32>(value) : 1; }
BOTH u64 bits(double value) { return value == value ? as<u64>(value) : 1; }
BOTH u64 bits(f16 value) { return value == value ? as<u16>(value) : 1; }
template <class T>
BOTH u64 bits(T value) {
  return value;
}
template <class T>
BOTH u64 bits(Vector<T> pair) {
  return bits(pair[0]) << 32 ^ bits(pair[1]);
}

template <class T>
BOTH T least(T a, T b) {
  return a < b ? a : b;
}
template <class T>
BOTH T most(T a, T b) {
  return a > b ? a : b;
}

// The CPU has no such instruction, and going through float would round twice.
__host__ inline f16 fused(f16 a, f16 b, f16 c) { return double(a) * double(b) + double(c); }
__device__ inline f16 fused(f16 a, f16 b, f16 c) { return __builtin_fmaf16(a, b, c); }
BOTH Vector<f16> fused(Vector<f16> a, Vector<f16> b, Vector<f16> c) {
  return {fused(a[0], b[0], c[0]), fused(a[1], b[1], c[1])};
}

template <class Byte>
BOTH u32 dot_bytes(u32 a, u32 b, u32 sum) {
  for (int shift = 0; shift < 32; shift += 8) sum += Byte(a >> shift) * Byte(b >> shift);
  return sum;
}

// The dot products, by their instructions on the chips that have them.
#if defined(__GFX11__) || defined(__GFX12__)
#define SIGNED_DOT(a, b, c) __builtin_amdgcn_sudot4(true, a, true, b, c, false)
#elif defined(__gfx90a__) || defined(__gfx942__) || defined(__gfx1030__)
#define SIGNED_DOT(a, b, c) __builtin_amdgcn_sdot4(a, b, c, false)
#endif
#ifdef SIGNED_DOT
#define UNSIGNED_DOT(a, b, c) __builtin_amdgcn_udot4(a, b, c, false)
#define HALF_DOT(a, b, c) __builtin_amdgcn_fdot2(a, b, c, false)
#else
#define SIGNED_DOT dot_bytes<i8>
#define UNSIGNED_DOT dot_bytes<u8>
#define HALF_DOT(a, b, c) (float(a[0]) * b[0] + float(a[1]) * b[1] + c)
#endif

template <class Field>
BOTH i32 saturated_dot(u32 a, u32 b, i64 sum) {
  for (int shift = 0; shift < 32; shift += 8) sum += i8(a >> shift) * Field(b >> shift);
  return most<i64>(least<i64>(sum, INT32_MAX), INT32_MIN);
}

BOTH u32 dot_nibbles(u32 a, u32 b, u32 sum) {
  for (int shift = 0; shift < 32; shift += 4) sum += (a >> shift & 15) * (b >> shift & 15);
  return sum;
}

// The upper half of a float is a bfloat16. These are whole numbers too.
BOTH Vector<i16> brain(u32 word) {
  return {i16(as<u32>(float(i8(word >> 8))) >> 16), i16(as<u32>(float(i8(word >> 24))) >> 16)};
}

#if defined(__GFX11__) || defined(__GFX12__)
#define MIXED_DOT(a, b, c) __builtin_amdgcn_sudot4(true, a, false, b, c, true)
#define NIBBLE_DOT(a, b, c) __builtin_amdgcn_udot8(a, b, c, false)
#define BRAIN_DOT(a, b, c)                                                                       \
  __builtin_amdgcn_fdot2_f32_bf16(as<Vector<__bf16>>(brain(a)), as<Vector<__bf16>>(brain(b)), c, \
                                  false)
#else
#define MIXED_DOT(a, b, c) saturated_dot<u8>(a, b, i32(c))
#define NIBBLE_DOT dot_nibbles
#define BRAIN_DOT(a, b, c) float(i8(a >> 8) * i8(b >> 8) + i8(a >> 24) * i8(b >> 24) + c)
#endif

template <class T>
BOTH u64 split(T value) {
  int exponent;
  const T significand =
      sizeof(T) == 4 ? __builtin_frexpf(value, &exponent) : __builtin_frexp(value, &exponent);
  return bits(significand) + (__builtin_isfinite(value) ? exponent : 0);
}

// Whole numbers, whose dot product is exact however a chip rounds.
BOTH Vector<f16> whole(u32 word) { return {f16(i8(word >> 8)), f16(i8(word >> 24))}; }

// clang-format off
#define INTEGER(X, a, b, c) \
  X(a + b) X(a - b) X(77 - a) X(a * b) X(a * b + c) X(a + b + c) X(a / (b | 1)) X(a % (b | 1)) \
  X(a / 7) X(a & b) X(a | b) X(a ^ b) X(~a) X(a & ~b) X(a | ~b) X(~(a ^ b)) X(~(a & b)) \
  X(~(a | b)) X(a | b | c) X(a ^ b ^ c) X((a & b) | c) X(c + (a ^ b)) X((a & b) | (~a & c)) \
  X(a << (b & 15)) X(a >> (b & 15)) X((a << 3) + b) X((a << 5) | b) X((a + b) << 2) \
  X(a >> 5 & 63) X(least(a, b)) X(most(a, b)) X(least(least(a, b), c)) X(most(most(a, b), c)) \
  X(most(least(a, b), c)) X(least(most(a, b), c)) X(a < b) X(a <= c) X(a > 1000) X(a >= b) \
  X(a == b) X(a != c) X(a < b ? c : a)
#define SIGNED(X, a, b, c) \
  X(a >> (b & 15)) X(a / 7) X(a / (b & 0x7ffe | 2)) X(least(a, b)) X(most(a, b)) \
  X(least(least(a, b), c)) X(most(most(a, b), c)) X(least<decltype(+a)>(most<decltype(+a)>(a, -9), 99)) \
  X(a < b) X(a <= c) X(a > -1000) X(a >= b) X(a < 0 ? -a : a)
#define REAL(X, x, y, z, f) \
  X(x + y) X(x - y) X(x * y) X(-x * __builtin_fabs##f(y)) X(__builtin_fma##f(x, y, z)) X(x / y) \
  X(1 / x) X(__builtin_sqrt##f(x)) X(__builtin_floor##f(x)) X(__builtin_ceil##f(x)) \
  X(__builtin_trunc##f(x)) X(__builtin_rint##f(x)) X(__builtin_ldexp##f(x, i8(a))) \
  X(__builtin_fmin##f(x + 0, y + 0)) X(__builtin_fmax##f(x + 0, y + 0)) \
  X(__builtin_copysign##f(x, y)) X(x < y) X(x <= y) X(x == y) X(x != y) X(!(x > y)) X(!(x >= y)) \
  X(__builtin_isunordered(x, y)) X(__builtin_isnormal(x)) X(__builtin_isinf(x) != 0) \
  X(x > 2.5f ? -y : z) X(__builtin_fabs##f(x) < 1e9f ? i32(x) : 0) \
  X(x >= 0 && x < 4e9f ? u32(x) : 0) X(split(x)) X(__builtin_round##f(x)) \
  X(__builtin_fmin##f(__builtin_fmax##f(x + 0, y + 0), z + 0) + 0) \
  X(__builtin_fmax##f(__builtin_fmin##f(x + 0, y + 0), z + 0) + 0) \
  X(__builtin_fmin##f(__builtin_fmax##f(x + 0, -2), 4) + 0)
#define HALF(X) \
  X(f16(p + q)) X(f16(p - q)) X(f16(p * q)) X(f16(p * f16(0.5))) X(f16(p + f16(1.75))) \
  X(f16(-p * __builtin_fabsf16(q))) X(fused(p, q, r)) X(fused(p, 1.75, q)) X(fused(p, q, 1.75)) \
  X(f16(P[0] * Q[1])) X(p < q) X(p == q) X(!(p >= q)) X(p > f16(2) ? -q : r) \
  X(__builtin_isnormal(p)) X(float(p)) X(float(P[0])) X(f16(x)) X(f16(i16(a))) X(f16(u16(a))) \
  X(f16(p / q)) X(f16(xx)) X(fused(p, f16(1 + (b >> 22) / 1024.f), f16(r * f16(0x1p-12)))) \
  X(__builtin_fabsf16(p) < f16(3e4) ? i16(p) : 0) X(f16(__builtin_floorf(p))) \
  X(f16(__builtin_rintf(p))) X(f16(__builtin_fminf16(p + f16(0), q + f16(0)))) \
  X(f16(__builtin_fmaxf16(p + f16(0), q + f16(0)))) X(__builtin_fmaf(p, Q[0], z)) \
  X(__builtin_fmaf(-float(p), y, __builtin_fabsf(R[0])))
#define PACKED(X) \
  X(P + Q) X(P - Q) X(P * Q) X(P.yx * Q.xx) X(P * f16(2)) X(P + f16(1.75)) X(fused(P, Q, R)) \
  X(fused(P.yy, -Q, R)) X((P * Vector<f16>{0, 1})) X((P + Vector<f16>{3, -5})) \
  X((Vector<f16>{f16(x), f16(y)})) X((Vector<f16>{f16(p + q), f16(r * q)})) \
  X(U + V) X(U - V.yx) X(U * V) X(U + u16(3)) X(U - u16(3)) X(U << (V & 15)) X(U >> (V & 15)) \
  X(as<Vector<i16>>(a) >> 3) X(__builtin_elementwise_min(U, V)) \
  X(__builtin_elementwise_max(as<Vector<i16>>(a), as<Vector<i16>>(b))) \
  X(__builtin_elementwise_sub_sat(U, V)) X(F + G) X(F.yx * G) X(F * 2 - G.xx) \
  X(__builtin_elementwise_fma(F, G, F.yx)) X(fused(P, Q, R.yx) * f16(-4)) X(U * V + U.yx) \
  X(u32(SIGNED_DOT(a, b, c))) X(UNSIGNED_DOT(a, b, c)) X(HALF_DOT(whole(a), whole(b), i16(c))) \
  X(u32(MIXED_DOT(a, b, c))) X(NIBBLE_DOT(a, b, c)) X(BRAIN_DOT(a, b, i16(c)))
#define CASES(X) \
  HALF(X) PACKED(X) \
  INTEGER(X, a, b, c) INTEGER(X, A, B, C) \
  SIGNED(X, i32(a), i32(b), i32(c)) SIGNED(X, i64(A), i64(B), i64(C)) \
  REAL(X, x, y, z, f) REAL(X, xx, yy, zz, ) \
  X(u16(a + b)) X(u16(a - b)) X(u16(a * b)) X(u16(u16(a) >> (b & 15))) X(i16(a) < i16(b)) \
  X(u16(a) > u16(c >> 16)) X(most(i16(a), i16(b))) X(u16(a) / 10) X(u8(a >> 8) + u8(b >> 16)) \
  X(i8(a >> 8) * i16(b)) X(i32(i8(a))) X(i32(a << 4) >> 20) X(u16(a) | b << 16) \
  X(u64(a) * b) X(i64(i32(a)) * i32(b)) X(u64(a) * b + C) X(i64(i32(a)) * i32(b) + C) \
  X(u64(a >> 8) * (b >> 8)) X((a >> 8) * (b >> 8) + c) X(i64(i32(a) >> 8) * (i32(b) >> 8)) \
  X((i32(a) >> 8) * (i32(b) >> 8) + i32(c)) X(A << (b & 63)) X(A >> (b & 63)) \
  X(__builtin_popcount(a)) X(__builtin_popcountll(A)) X(__builtin_clz(a | 1)) \
  X(__builtin_ctz(a | 1u << 31)) X(__builtin_clzll(A | 1)) X(__builtin_ctzll(A | 1ull << 63)) \
  X(__builtin_bitreverse32(a)) X(__builtin_bswap32(a)) X(__builtin_rotateright32(a, b)) \
  X(a | 1u << 20) X(a & ~(1u << 20)) X(a >> (b & 31) & 1 ? c : b) X((1u << (a & 31)) - 1) \
  X(a + b < a ? ~0u : a + b) X(a > b ? a - b : 0) X(a + 1234) X(a * 1234) \
  X(float(a)) X(float(i32(a))) X(float(A)) X(float(i64(A))) X(double(a)) X(double(i32(a))) \
  X(float(u8(a))) X(float(u8(a >> 16))) X(float(xx)) X(double(x)) \
  X(__builtin_fminf(__builtin_fminf(x + 0, y + 0), z + 0)) X(u16(u16(a) * u16(b) + u16(c))) \
  X(__builtin_fmaxf(__builtin_fmaxf(x + 0, y + 0), z + 0)) X(((1u << (a & 31)) - 1) << (b & 31)) \
  X((a ^ u32(B)) + c) X(a ^ u32(B) ^ c >> 1) X(__builtin_fmaf(x, 1.75f, y)) \
  X(__builtin_fmaf(x, y, 1.75f)) \
  X(__builtin_fminf(__builtin_fmaxf(x + y, 0), 1) + 0)
// clang-format on

#define NAME(expression) #expression,
constexpr const char* kNames[] = {CASES(NAME)};
constexpr int kCases = std::size(kNames), kInputs = 512, kGroup = 128;

struct Input {
  u64 A, B, C;
};

// Each case has an input of its own. If they shared one, the compiler would share their
// subexpressions too, and never pick the instructions that do several things at once.
#define STORE(expression)                                                                     \
  {                                                                                           \
    const auto [A, B, C] = *inputs++;                                                         \
    [[maybe_unused]] const u32 a = A >> 32, b = B >> 32, c = C >> 32;                         \
    [[maybe_unused]] const float x = as<float>(a), y = as<float>(b), z = as<float>(c);        \
    [[maybe_unused]] const double xx = as<double>(A), yy = as<double>(B), zz = as<double>(C); \
    [[maybe_unused]] const auto P = as<Vector<f16>>(a), Q = as<Vector<f16>>(b);               \
    [[maybe_unused]] const auto R = as<Vector<f16>>(c);                                       \
    [[maybe_unused]] const f16 p = P[1], q = Q[1], r = R[1];                                  \
    [[maybe_unused]] const auto U = as<Vector<u16>>(a), V = as<Vector<u16>>(b);               \
    [[maybe_unused]] const auto F = as<Vector<float>>(A), G = as<Vector<float>>(B);           \
    *out++ = bits(expression);                                                                \
  }

__host__ __device__ __forceinline__ void evaluate(const Input* inputs, u64* out){CASES(STORE)}

__global__ void __launch_bounds__(kGroup) in_lanes(const Input* inputs, u64* results) {
  const int i = blockIdx.x * kGroup + threadIdx.x;
  evaluate(inputs + i, results + i * kCases);
}

// With one input for a whole wave, the compiler picks scalar instructions where it can.
__global__ void __launch_bounds__(kGroup)
    in_scalars(const Input* __restrict inputs, u64* __restrict results) {
  evaluate(inputs + blockIdx.x, results + blockIdx.x * kCases);
}

// What work-item `i` of a group makes of its neighbours' values, kept in three widths.
BOTH u64 mix(const u64* wide, const i16* half, const u8* narrow, int i) {
  u64 sum = wide[kGroup - 1 - i] + wide[i / 2] * wide[i / 2 + 3] + half[i ^ 77] * narrow[i ^ 99];
  for (int step = 0; step < narrow[i] % 5; ++step) sum = sum * 3 + wide[(i + step * 37) % kGroup];
  return sum;
}

__global__ void together(const Input* inputs, u64* results) {
  __shared__ u64 wide[kGroup];
  __shared__ i16 half[kGroup];
  __shared__ u8 narrow[kGroup];
  const int i = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  const int first = ((blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x) * kGroup;
  const Input input = inputs[first + i];
  wide[i] = input.A;
  half[i] = input.B >> 40;
  narrow[i] = input.C >> 48;
  __syncthreads();
  results[first + i] = mix(wide, half, narrow, i) + __shfl_xor(u32(input.B >> 32), 5);
}

// Each kind of atomic, on a word of the work-item's own, so that the old value is certain.
constexpr int kAtomics = 11;

template <class T>
BOTH void update(const Input& input, u64* results) {
  using Signed = std::make_signed_t<T>;
  constexpr int kRelaxed = __ATOMIC_RELAXED;
  const T first = input.A >> (64 - 8 * sizeof(T)), second = input.B >> (64 - 8 * sizeof(T));
  T* const words = reinterpret_cast<T*>(results);
  T* const old = words + kAtomics;
  for (int n = 0; n < kAtomics; ++n) words[n] = first;
  old[0] = __atomic_exchange_n(words, second, kRelaxed);
  old[1] = __sync_val_compare_and_swap(words + 1, first ^ (input.C >> 63), second);
  old[2] = __atomic_fetch_add(words + 2, second, kRelaxed);
  old[3] = __atomic_fetch_sub(words + 3, second, kRelaxed);
  old[4] = __atomic_fetch_and(words + 4, second, kRelaxed);
  old[5] = __atomic_fetch_or(words + 5, second, kRelaxed);
  __atomic_fetch_xor(words + 6, second, kRelaxed);
  __atomic_fetch_min(words + 7, second, kRelaxed);
  __atomic_fetch_max(words + 8, second, kRelaxed);
  __atomic_fetch_min(reinterpret_cast<Signed*>(words + 9), second, kRelaxed);
  __atomic_fetch_max(reinterpret_cast<Signed*>(words + 10), second, kRelaxed);
}

BOTH void update_both(const Input& input, u64* results) {
  update<u32>(input, results);
  update<u64>(input, results + kAtomics);
}

__global__ void atomics(const Input* inputs, u64* results) {
  const int i = blockIdx.x * kGroup + threadIdx.x;
  update_both(inputs[i], results + i * kCases);
}

static std::vector<Input> make_inputs() {
  // Upper words that are special as integers, floats or doubles, and some ordinary numbers.
  const u32 special[] = {0,          1,          0x80000000, 0xffffffff, 0x7fffffff, 0x7f800000,
                         0xff800000, 0x7ff00000, 0x007fffff, 0x00800000, 0x7f7fffff, 0x7fefffff,
                         0x3f800000, 0x40200000, 0xc0600000, 0x3e800000, 0x40040000, 1000,
                         0x7c00fc00, 0x03ff0400, 0x7bff3c00, 0x40004100};
  std::mt19937_64 random(1);
  const auto draw = [&]() -> u64 {
    return random() % 2 ? random() : u64{special[random() % std::size(special)]} << 32;
  };
  std::vector<Input> inputs(kInputs + kCases);
  for (Input& input : inputs) input = {draw(), draw(), draw()};
  return inputs;
}

int main() {
  const std::vector<Input> inputs = make_inputs();
  Input* const shared = ::shared<Input>(inputs.size());
  u64* const results = ::shared<u64>(kInputs * kCases);
  std::copy(inputs.begin(), inputs.end(), shared);

  int wrong = 0;
  const auto compare = [&](const char* kernel, const char* name, int i, u64 got, u64 expected) {
    if (got != expected && ++wrong <= 20)
      printf("%s: %s of %lx %lx %lx is %lx, not %lx\n", kernel, name, inputs[i].A, inputs[i].B,
             inputs[i].C, got, expected);
  };
  const auto compare_cases = [&](const char* kernel) {
    finish();
    for (int i = 0; i < kInputs; ++i) {
      u64 expected[kCases];
      evaluate(&inputs[i], expected);
      for (int n = 0; n < kCases; ++n)
        compare(kernel, kNames[n], i + n, results[i * kCases + n], expected[n]);
    }
    memset(results, 0, sizeof(u64) * kInputs * kCases);
  };
  in_lanes<<<kInputs / kGroup, kGroup>>>(shared, results);
  compare_cases("in_lanes");
  in_scalars<<<kInputs, 1>>>(shared, results);
  compare_cases("in_scalars");

  atomics<<<kInputs / kGroup, kGroup>>>(shared, results);
  finish();
  for (int i = 0; i < kInputs; ++i) {
    u64 expected[3 * kAtomics] = {};
    update_both(inputs[i], expected);
    for (int n = 0; n < 3 * kAtomics; ++n)
      compare("atomics", "a word", i, results[i * kCases + n], expected[n]);
  }

  together<<<dim3(1, 2, 2), dim3(8, 4, 4)>>>(shared, results);
  finish();
  for (int first = 0; first < kInputs; first += kGroup) {
    u64 wide[kGroup];
    i16 half[kGroup];
    u8 narrow[kGroup];
    for (int i = 0; i < kGroup; ++i) {
      wide[i] = inputs[first + i].A;
      half[i] = inputs[first + i].B >> 40;
      narrow[i] = inputs[first + i].C >> 48;
    }
    for (int i = first; i < first + kGroup; ++i)
      compare("together", "mix", i, results[i],
              mix(wide, half, narrow, i - first) + u32(inputs[i ^ 5].B >> 32));
  }
  printf("%d of %d results are wrong\n", wrong, (2 * kCases + 3 * kAtomics + 1) * kInputs);
  return wrong != 0;
}
