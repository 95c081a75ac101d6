// The instructions that convert 8-bit floats, against HIP's conversions on the CPU.

#include <hip/hip_fp8.h>

#include "oracle.h"

// Every 8-bit value is among the halves, with its neighbours and the ties between them.
constexpr u32 kCases = 1 << 16;

struct Case {
  float value, wide[2][3];
  u32 narrow[2];
};

#define CONVERT(index, type)                                                               \
  c.narrow[index] = __builtin_amdgcn_cvt_pk_##type##_f32(c.value, -c.value, 0x1234, true); \
  c.wide[index][0] = __builtin_amdgcn_cvt_f32_##type(n << 8, 1);                           \
  for (const int k : {0, 1})                                                               \
    c.wide[index][1 + k] = __builtin_amdgcn_cvt_pk_f32_##type(n << 16, true)[k];

__global__ void convert(Case* cases) {
#ifdef __HIP_DEVICE_COMPILE__
  const u32 n = blockIdx.x * blockDim.x + threadIdx.x;
  Case& c = cases[n];
  CONVERT(0, fp8)
  CONVERT(1, bf8)
#endif
}

int main() {
  Case* const cases = shared<Case>(kCases);
  hipDeviceProp_t properties;
  if (hipGetDeviceProperties(&properties, 0)) return 2;
  for (u32 n = 0; n < kCases; ++n) cases[n].value = as<f16>(u16(n));
  convert<<<kCases / 256, 256>>>(cases);
  finish();

  Score score;
  for (const int index : {0, 1}) {
    const auto type = properties.major > 9 ? (index ? __HIP_E5M2 : __HIP_E4M3)
                                           : (index ? __HIP_E5M2_FNUZ : __HIP_E4M3_FNUZ);
    const auto widened = [=](u8 bits) -> float {
      return __half(__hip_cvt_fp8_to_halfraw(bits, type));
    };
    const auto by_hip = [=](float x) {
      return widened(__hip_cvt_float_to_fp8(x, __HIP_NOSAT, type));
    };
    // HIP looks for an overflow before it rounds, and the OCP's specification afterwards.
    const auto rounded = [=](float x) { return by_hip(std::abs(x) > 1 ? 2 * by_hip(x / 2) : x); };
    for (u32 n = 0; n < kCases; ++n) {
      const auto compare = [&](const char* name, float got, float expected) {
        score.compare(name, n, as<u32>(got == got ? got : NAN),
                      as<u32>(expected == expected ? expected : NAN));
      };
      const Case& c = cases[n];
      score.compare("the other half", n, u16(c.narrow[index]), 0x1234);
      compare("first", widened(c.narrow[index] >> 16), rounded(c.value));
      compare("second", widened(c.narrow[index] >> 24), rounded(-c.value));
      compare("byte", c.wide[index][0], widened(n));
      compare("low", c.wide[index][1], widened(n));
      compare("high", c.wide[index][2], widened(n >> 8));
    }
  }
  return score.report();
}
