// Vector arithmetic in half, single and double precision. Rounding is to nearest.

#include <algorithm>
#include <cmath>
#include <limits>

#include "isa/reals.h"
#include "isa/vector.h"

namespace vgpu::isa {
namespace {

// Truncates and saturates; NaN gives 0.
template <class Integer>
Integer to_integer(double value) {
  using Limits = std::numeric_limits<Integer>;
  return std::isnan(value) ? 0 : std::clamp<double>(value, Limits::min(), Limits::max());
}

// Both rounded once, where the host's ldexp would be a call for each lane.
inline float scaled(float value, i32 exponent) {
  return value * bit_cast<double>(u64(std::clamp(exponent, -400, 400) + 1023) << 52);
}
inline double scaled(double value, i32 exponent) { return std::ldexp(value, exponent); }

template <class T>
i32 exponent_of(T value) {
  int exponent = 0;
  if (std::isfinite(value)) std::frexp(value, &exponent);
  return exponent;
}

template <class T>
T significand_of(T value) {
  int exponent;
  return std::frexp(value, &exponent);
}

template <class T>
T median(T a, T b, T c) {
  if (std::isnan(a) || std::isnan(b) || std::isnan(c)) return minimum(minimum(a, b), c);
  return maximum(minimum(a, b), minimum(maximum(a, b), c));
}

// Unlike minimum, IEEE 754-2019's gives NaN for a NaN.
template <class T>
T or_nan(T a, T b, T result) {
  return (a != a) | (b != b) ? a + b : result;
}

// The angle is in turns.
inline double radians(double turns) { return 2 * M_PI * std::remainder(turns, 1); }

// 53 bits of 2/pi: the segment-th run of those that matter in reducing this angle.
double two_over_pi(double angle, u32 segment) {
  // A chip has 1201 bits.
  static constexpr u64 kBits[] = {
      0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561,
      0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484,
      0xe99c7026b45f7e41, 0x3991d639835339f4, 0x9c845f8bbdf9283b, 0x1ff897ffde05980f,
      0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d, 0x7527bac7ebe5f17b,
      0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b0000, 0};
  const int exponent = bit_cast<u64>(angle) >> 52 & 0x7ff;
  const int shift = (segment & 31) * 53 + std::max(exponent - 1077, 0);
  const size_t word = shift / 64;
  if (word + 1 >= std::size(kBits)) return 0;
  const auto pair = static_cast<unsigned __int128>(kBits[word]) << 64 | kBits[word + 1];
  return std::ldexp(u64(pair << shift % 64 >> 75), -53 - shift + (exponent >= 1968 ? 128 : 0));
}

template <class T>
void add_arithmetic(Table& t, const std::string& type) {
  using R = Held<T>;
  t["v_add_" + type] = per_lane([](T a, T b) -> T { return a + b; });
  t["v_sub_" + type] = per_lane([](T a, T b) -> T { return a - b; });
  t["v_subrev_" + type] = per_lane([](T a, T b) -> T { return b - a; });
  t["v_mul_" + type] = per_lane([](T a, T b) -> T { return a * b; });
  t["v_fmac_" + type] = accumulating([](T sum, T a, T b) { return fused(a, b, sum); });
  // The constant is printed in its place among the operands.
  t["v_fmaak_" + type] = t["v_fmamk_" + type] = t["v_fma_" + type] =
      per_lane([](T a, T b, T c) { return fused(a, b, c); });
  t["v_min_" + type] = per_lane([](T a, T b) -> T { return minimum<R>(a, b); });
  t["v_max_" + type] = per_lane([](T a, T b) -> T { return maximum<R>(a, b); });
  t["v_minimum_" + type] =
      per_lane([](T a, T b) -> T { return or_nan<R>(a, b, minimum<R>(a, b)); });
  t["v_maximum_" + type] =
      per_lane([](T a, T b) -> T { return or_nan<R>(a, b, maximum<R>(a, b)); });
  t["v_fract_" + type] = per_lane([](T a) -> T {
    return std::min<R>(a - std::floor(a), 1 - R(0.5) / (u64{1} << kFractionBits<T>));
  });
  t["v_frexp_mant_" + type] = per_lane([](T a) -> T { return significand_of<R>(a); });
  t["v_trunc_" + type] = per_lane([](T a) -> T { return std::trunc(a); });
  t["v_floor_" + type] = per_lane([](T a) -> T { return std::floor(a); });
  t["v_ceil_" + type] = per_lane([](T a) -> T { return std::ceil(a); });
  t["v_rndne_" + type] = per_lane([](T a) -> T { return std::nearbyint(a); });

  // A chip approximates these; any result within its error bound is valid.
  t["v_rcp_" + type] = per_lane([](T a) -> T { return 1 / a; });
  t["v_sqrt_" + type] = per_lane([](T a) -> T { return std::sqrt(a); });
  t["v_rsq_" + type] = per_lane([](T a) -> T { return 1 / std::sqrt(double{a}); });
}

// What double precision lacks.
template <class T>
void add_narrow_arithmetic(Table& t, const std::string& type) {
  const auto min = [](float a, float b) { return minimum(a, b); };
  const auto max = [](float a, float b) { return maximum(a, b); };
  t["v_min3_" + type] = per_lane([=](T a, T b, T c) -> T { return min(min(a, b), c); });
  t["v_max3_" + type] = per_lane([=](T a, T b, T c) -> T { return max(max(a, b), c); });
  t["v_minmax_" + type] = per_lane([=](T a, T b, T c) -> T { return max(min(a, b), c); });
  t["v_maxmin_" + type] = per_lane([=](T a, T b, T c) -> T { return min(max(a, b), c); });
  t["v_med3_" + type] = per_lane([](T a, T b, T c) -> T { return median<float>(a, b, c); });

  t["v_exp_" + type] = per_lane([](T a) -> T { return std::exp2(a); });
  t["v_log_" + type] = per_lane([](T a) -> T { return std::log2(a); });
  t["v_sin_" + type] = per_lane([](T a) -> T { return std::sin(radians(a)); });
  t["v_cos_" + type] = per_lane([](T a) -> T { return std::cos(radians(a)); });
}

// What half precision lacks, or does with narrower integers.
template <class T>
void add_wide_arithmetic(Table& t, const std::string& type) {
  t["v_ldexp_" + type] = per_lane([](T a, i32 n) { return scaled(a, n); });
  t["v_frexp_exp_i32_" + type] = per_lane([](T a) { return exponent_of(a); });

  t["v_cvt_" + type + "_i32"] = per_lane([](i32 a) { return T(a); });
  t["v_cvt_" + type + "_u32"] = per_lane([](u32 a) { return T(a); });
  t["v_cvt_i32_" + type] = per_lane([](T a) { return to_integer<i32>(a); });
  t["v_cvt_u32_" + type] = per_lane([](T a) { return to_integer<u32>(a); });
}

// From gfx11.5 on, some of these also exist with a scalar result.
void add_scalar_forms(Table& t) {
  for (const std::string type : {"_f16", "_f32"}) {
    for (const char* name : {"add", "sub", "mul", "fmac", "fmaak", "fmamk", "min", "max", "minimum",
                             "maximum", "trunc", "floor", "ceil", "rndne"})
      t["s_" + (name + type)] = t.at("v_" + (name + type));
    for (const char* name : {"rcp", "sqrt", "rsq", "exp", "log"})
      t["v_s_" + (name + type)] = t.at("v_" + (name + type));
  }
  for (const std::string types : {"f32_i32", "f32_u32", "i32_f32", "u32_f32", "f16_f32", "f32_f16"})
    t["s_cvt_" + types] = t.at("v_cvt_" + types);
  t["s_cvt_pk_rtz_f16_f32"] = t.at("v_cvt_pk_rtz_f16_f32");
  t["s_cvt_hi_f32_f16"] = per_lane([](u32 a) -> float { return widened<Half>(a >> 16); });
}

}  // namespace

void add_vector_float(Table& t) {
  add_arithmetic<Half>(t, "f16");
  add_arithmetic<float>(t, "f32");
  add_arithmetic<double>(t, "f64");
  add_narrow_arithmetic<Half>(t, "f16");
  add_narrow_arithmetic<float>(t, "f32");
  add_wide_arithmetic<float>(t, "f32");
  add_wide_arithmetic<double>(t, "f64");

  t["v_madak_f32"] = t["v_madmk_f32"] = t["v_mad_f32"] =
      per_lane([](float a, float b, float c) { return unfused(a, b, c); });
  t["v_mac_f32"] = accumulating([](float sum, float a, float b) { return unfused(a, b, sum); });
  t["v_rcp_iflag_f32"] = t["v_rcp_f32"];
  t["v_trig_preop_f64"] = per_lane([](double a, u32 n) { return two_over_pi(a, n); });

  t["v_pack_b32_f16"] = per_lane([](HalfBits low, HalfBits high) { return low | u32{high} << 16; });
  t["v_ldexp_f16"] = per_lane([](Half a, i16 n) -> Half { return scaled(a.value, n); });
  t["v_frexp_exp_i16_f16"] = per_lane([](Half a) -> i16 { return exponent_of(a.value); });
  t["v_cvt_f16_f32"] = per_lane([](float a) -> Half { return a; });
  t["v_cvt_f32_f16"] = per_lane([](Half a) -> float { return a; });
  t["v_cvt_f16_i16"] = per_lane([](i16 a) -> Half { return a; });
  t["v_cvt_f16_u16"] = per_lane([](u16 a) -> Half { return a; });
  t["v_cvt_i16_f16"] = per_lane([](Half a) { return to_integer<i16>(a); });
  t["v_cvt_u16_f16"] = per_lane([](Half a) { return to_integer<u16>(a); });
  t["v_cvt_f32_f64"] = per_lane([](double a) { return float(a); });
  t["v_cvt_f64_f32"] = per_lane([](float a) { return double{a}; });
  t["v_cvt_pk_rtz_f16_f32"] = per_lane([](float low, float high) {
    return _cvtss_sh(low, _MM_FROUND_TO_ZERO) | u32{_cvtss_sh(high, _MM_FROUND_TO_ZERO)} << 16;
  });
  for (const unsigned byte : {0, 1, 2, 3})
    t["v_cvt_f32_ubyte" + std::to_string(byte)] =
        per_lane([=](u32 a) -> float { return u8(a >> 8 * byte); });
  add_scalar_forms(t);
}

}  // namespace vgpu::isa
