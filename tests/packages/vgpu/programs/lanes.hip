// Instructions that move values between lanes, against what the CPU works out for each lane.
//
// The sums and scans come from AMD's device library and from LLVM's atomic optimiser, which build
// them out of DPP and permutes. So they check our reading of those against someone else's.

#include <algorithm>
#include <numeric>
#include <utility>

#include "oracle.h"

extern "C" __device__ int __ockl_wfred_add_i32(int);
extern "C" __device__ u32 __ockl_wfred_max_u32(u32);
extern "C" __device__ int __ockl_wfscan_add_i32(int, bool inclusive);

constexpr u32 kOld = 0xdeadbeef, kAbsent = 0xabababab;
constexpr int kMostCases = 40;

struct Wave {
  u32 in[64], total;
  u32 out[kMostCases][64];
};

// The value of another lane in the same row of 16, if there is one.
static u32 in_row(const u32* v, int lane, int position, u32 otherwise) {
  return position < 0 || position > 15 ? otherwise : v[lane / 16 * 16 + position];
}

static u32 sum_of(const u32* v, int count) { return std::accumulate(v, v + count, 0u); }

// X(on the GPU from this lane's x, on the CPU from every lane's v[])
// clang-format off
#define DPP(control, rows, banks, zero) __builtin_amdgcn_update_dpp(kOld, x, control, rows, banks, zero)
#define EVERYWHERE(X) \
  X(DPP(0x1b, 15, 15, false), v[l ^ 3]) \
  X(DPP(0x103, 15, 15, false), in_row(v, l, l % 16 + 3, kOld)) \
  X(DPP(0x115, 15, 15, true), in_row(v, l, l % 16 - 5, 0)) \
  X(DPP(0x122, 15, 15, false), in_row(v, l, (l + 14) % 16, 0)) \
  X(DPP(0x140, 15, 15, false), in_row(v, l, 15 - l % 16, 0)) \
  X(DPP(0x141, 15, 15, false), v[l / 8 * 8 + 7 - l % 8]) \
  X(DPP(0x140, 0xa, 0x3, false), l / 16 % 2 && l % 16 < 8 ? in_row(v, l, 15 - l % 16, 0) : kOld) \
  X(x - __builtin_amdgcn_update_dpp(0, x, 0xb1, 15, 15, true), v[l] - v[l ^ 1]) \
  X(l % 3 ? DPP(0xb1, 15, 15, false) : 7, l % 3 ? (l ^ 1) % 3 ? v[l ^ 1] : kOld : 7) \
  X(__builtin_amdgcn_ds_swizzle(x, 0x801b), v[l ^ 3]) \
  X(__builtin_amdgcn_ds_swizzle(x, 0x401f), v[l ^ 16]) \
  X(__builtin_amdgcn_ds_swizzle(x, 0x00b8), v[l / 8 * 8 + 5]) \
  X(__builtin_amdgcn_ds_swizzle(x, 0xc0a0), v[l / 32 * 32 + (l + 5) % 32]) \
  X(__builtin_amdgcn_ds_swizzle(x, 0xc478), v[l / 8 * 8 + (l + 5) % 8]) \
  X(__builtin_amdgcn_ds_permute(4 * (l / 32 * 32 + (l + 5) % 32), x), v[l / 32 * 32 + (l + 27) % 32]) \
  X(__shfl_xor(x, 9), v[l ^ 9]) \
  X(__ockl_wfred_add_i32(x), sum_of(v, lanes)) \
  X(__ockl_wfred_max_u32(x), *std::max_element(v, v + lanes)) \
  X(__ockl_wfscan_add_i32(x, true), sum_of(v, l + 1)) \
  X(__ockl_wfscan_add_i32(x, false), sum_of(v, l)) \
  X(__hip_atomic_fetch_add(&wave->total, x, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT), sum_of(v, l))
#define BEFORE_GFX10(X) \
  X(DPP(0x130, 15, 15, false), l < 63 ? v[l + 1] : kOld) \
  X(DPP(0x134, 15, 15, false), v[(l + 1) % 64]) \
  X(DPP(0x138, 15, 15, false), l > 0 ? v[l - 1] : kOld) \
  X(DPP(0x13c, 15, 15, false), v[(l + 63) % 64])
#define FROM_GFX10(X) \
  X(DPP(0x156, 15, 15, false), in_row(v, l, 6, 0)) \
  X(DPP(0x16b, 15, 15, false), v[l ^ 11]) \
  X(__builtin_amdgcn_mov_dpp8(x, 001234567), v[l ^ 7]) \
  X(__builtin_amdgcn_permlane16(kOld, x, 0x87654321, 0x0fedcba9, false, false), in_row(v, l, (l + 1) % 16, 0)) \
  X(__builtin_amdgcn_permlanex16(kOld, x, 0x87654321, 0x0fedcba9, false, false), in_row(v, l ^ 16, (l + 1) % 16, 0))
// clang-format on

#define ON_GPU(gpu, cpu) wave->out[n++][l] = gpu;
#define ON_CPU(gpu, cpu)                                                        \
  for (int l = 0; l < lanes; ++l) score.compare(#gpu, l, wave->out[n][l], cpu); \
  ++n;

__global__ void exchange(Wave* wave) {
  [[maybe_unused]] const int l = threadIdx.x;
  [[maybe_unused]] const u32 x = wave->in[l];
  [[maybe_unused]] int n = 0;
#if defined(__GFX9__)
  EVERYWHERE(ON_GPU) BEFORE_GFX10(ON_GPU)
#elif defined(__HIP_DEVICE_COMPILE__)
  EVERYWHERE(ON_GPU) FROM_GFX10(ON_GPU)
#endif
}

__global__ void count_lanes(u32* lanes) { *lanes = __builtin_amdgcn_wavefrontsize(); }

int main() {
  Wave* const wave = shared<Wave>();
  hipDeviceProp_t properties;
  if (hipGetDeviceProperties(&properties, 0)) return 2;
  count_lanes<<<1, 1>>>(&wave->total);
  finish();
  const int lanes = std::exchange(wave->total, 0);
  std::generate_n(wave->in, 64, std::mt19937(1));
  std::fill_n(wave->out[0], kMostCases * 64, kAbsent);
  exchange<<<1, lanes>>>(wave);
  finish();

  Score score;
  const u32* const v = wave->in;
  int n = 0;
  EVERYWHERE(ON_CPU)
  if (properties.major < 10) {
    BEFORE_GFX10(ON_CPU)
  } else {
    FROM_GFX10(ON_CPU)
  }
  score.compare("the atomic sum", 0, wave->total, sum_of(v, lanes));
  return score.report();
}
