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

// Division is a Newton iteration between three helpers. v_div_scale moves an operand by
// 2^kDivisionScale where a step would leave the normal range, and flags the lanes whose
// quotient v_div_fmas must move back. v_div_fixup supplies the special cases.
template <class T>
constexpr int kDivisionScale = sizeof(T) == 4 ? 64 : 128;

template <class T>
int biased_exponent(T value) {
  return (bit_cast<Bits<T>>(value) & kExponentBits<T>) >> kFractionBits<T>;
}

template <class T>
T scale_for_division(T value, T denominator, T numerator, bool& moves_quotient) {
  using Limits = std::numeric_limits<T>;
  const T up = std::ldexp(value, kDivisionScale<T>), down = std::ldexp(value, -kDivisionScale<T>);
  const auto is_tiny = [](long double x) { return x != 0 && std::abs(x) < Limits::min(); };
  const bool tiny_reciprocal = is_tiny(1.0L / denominator);
  const bool tiny_quotient = is_tiny(static_cast<long double>(numerator) / denominator);

  moves_quotient = false;
  if (numerator == 0 || denominator == 0) return Limits::quiet_NaN();
  if (biased_exponent(numerator) - biased_exponent(denominator) >= (sizeof(T) == 4 ? 96 : 768)) {
    moves_quotient = true;
    return value == denominator ? up : value;
  }
  if (is_tiny(denominator)) return up;
  moves_quotient = tiny_quotient;
  if (tiny_reciprocal) return !tiny_quotient || value == denominator ? down : value;
  if (tiny_quotient) return value == numerator ? up : value;
  return biased_exponent(numerator) <= (sizeof(T) == 4 ? 23 : 53) ? up : value;
}

template <class T>
void div_scale(Wave& wave, const Instruction& i) {
  auto values = wave.read<T>(i[2]);
  const auto denominators = wave.read<T>(i[3]), numerators = wave.read<T>(i[4]);
  u64 mask = 0;
  for (const unsigned lane : wave.active()) {
    bool moves;
    values[lane] = scale_for_division(values[lane], denominators[lane], numerators[lane], moves);
    mask |= u64{moves} << lane;
  }
  wave.write(i, values);
  wave.write_mask(i[1], mask);
}

template <class T>
void div_fmas(Wave& wave, const Instruction& i) {
  const auto a = wave.read<T>(i[1]), b = wave.read<T>(i[2]), c = wave.read<T>(i[3]);
  Lanes<T> results;
  for (const unsigned lane : wave.active()) {
    if (wave.mask_at(kVcc) >> lane & 1) {
      // In a wider type, so that a denormal quotient is not rounded twice.
      const int exponent = std::abs(c[lane]) >= 2 ? kDivisionScale<T> : -kDivisionScale<T>;
      results[lane] = std::ldexp(fmal(a[lane], b[lane], c[lane]), exponent);
    } else {
      results[lane] = std::fma(a[lane], b[lane], c[lane]);
    }
  }
  wave.write(i, results);
}

template <class T>
T div_fixup(T quotient, T denominator, T numerator) {
  using Limits = std::numeric_limits<T>;
  const T sign = std::signbit(numerator) != std::signbit(denominator) ? -1 : 1;
  for (const T operand : {numerator, denominator})
    if (operand == 0 || !std::isfinite(operand)) return numerator / denominator;
  if (biased_exponent(numerator) - biased_exponent(denominator) < (sizeof(T) == 4 ? -150 : -1075))
    return sign * 0;
  return sign * (std::isfinite(quotient) ? std::abs(quotient) : Limits::infinity());
}

template <class T>
void add_arithmetic(Table& t, const std::string& type) {
  t["v_add_" + type] = per_lane([](T a, T b) -> T { return a + b; });
  t["v_sub_" + type] = per_lane([](T a, T b) -> T { return a - b; });
  t["v_subrev_" + type] = per_lane([](T a, T b) -> T { return b - a; });
  t["v_mul_" + type] = per_lane([](T a, T b) -> T { return a * b; });
  t["v_fmac_" + type] = accumulating([](T sum, T a, T b) { return fused(a, b, sum); });
  // The constant is printed in its place among the operands.
  t["v_fmaak_" + type] = t["v_fmamk_" + type] = t["v_fma_" + type] =
      per_lane([](T a, T b, T c) { return fused(a, b, c); });
  t["v_min_" + type] = per_lane([](T a, T b) { return minimum(a, b); });
  t["v_max_" + type] = per_lane([](T a, T b) { return maximum(a, b); });
  t["v_min3_" + type] = per_lane([](T a, T b, T c) { return minimum(minimum(a, b), c); });
  t["v_max3_" + type] = per_lane([](T a, T b, T c) { return maximum(maximum(a, b), c); });
  t["v_trunc_" + type] = per_lane([](T a) -> T { return std::trunc(a); });
  t["v_floor_" + type] = per_lane([](T a) -> T { return std::floor(a); });
  t["v_ceil_" + type] = per_lane([](T a) -> T { return std::ceil(a); });
  t["v_rndne_" + type] = per_lane([](T a) -> T { return std::nearbyint(a); });

  // A chip approximates these; any result within its error bound is valid.
  t["v_rcp_" + type] = per_lane([](T a) -> T { return 1 / a; });
  t["v_sqrt_" + type] = per_lane([](T a) -> T { return std::sqrt(a); });
  t["v_rsq_" + type] = per_lane([](T a) -> T { return 1 / std::sqrt(double{a}); });
  t["v_exp_" + type] = per_lane([](T a) -> T { return std::exp2(a); });
  t["v_log_" + type] = per_lane([](T a) -> T { return std::log2(a); });
}

// What half precision lacks, or does with narrower integers.
template <class T>
void add_wide_arithmetic(Table& t, const std::string& type) {
  t["v_ldexp_" + type] = per_lane([](T a, i32 n) { return std::ldexp(a, n); });
  t["v_div_scale_" + type] = {div_scale<T>};
  t["v_div_fmas_" + type] = {div_fmas<T>};
  t["v_div_fixup_" + type] = per_lane([](T q, T d, T n) { return div_fixup(q, d, n); });

  t["v_cvt_" + type + "_i32"] = per_lane([](i32 a) { return T(a); });
  t["v_cvt_" + type + "_u32"] = per_lane([](u32 a) { return T(a); });
  t["v_cvt_i32_" + type] = per_lane([](T a) { return to_integer<i32>(a); });
  t["v_cvt_u32_" + type] = per_lane([](T a) { return to_integer<u32>(a); });
}

// From gfx11.5 on, some of these also exist with a scalar result.
void add_scalar_forms(Table& t) {
  for (const std::string type : {"_f16", "_f32"}) {
    for (const char* name : {"add", "sub", "mul", "fmac", "fmaak", "fmamk", "min", "max", "trunc",
                             "floor", "ceil", "rndne"})
      t["s_" + (name + type)] = t.at("v_" + (name + type));
    for (const char* name : {"rcp", "sqrt", "rsq", "exp", "log"})
      t["v_s_" + (name + type)] = t.at("v_" + (name + type));
  }
  for (const std::string types : {"f32_i32", "f32_u32", "i32_f32", "u32_f32", "f16_f32", "f32_f16"})
    t["s_cvt_" + types] = t.at("v_cvt_" + types);
  t["s_cvt_hi_f32_f16"] = per_lane([](u32 a) -> float { return bit_cast<Half>(u16(a >> 16)); });
}

}  // namespace

void add_vector_float(Table& t) {
  add_arithmetic<Half>(t, "f16");
  add_arithmetic<float>(t, "f32");
  add_arithmetic<double>(t, "f64");
  add_wide_arithmetic<float>(t, "f32");
  add_wide_arithmetic<double>(t, "f64");

  t["v_madak_f32"] = t["v_madmk_f32"] = t["v_mad_f32"] =
      per_lane([](float a, float b, float c) { return unfused(a, b, c); });
  t["v_mac_f32"] = accumulating([](float sum, float a, float b) { return unfused(a, b, sum); });
  t["v_rcp_iflag_f32"] = t["v_rcp_f32"];

  t["v_pack_b32_f16"] = per_lane(
      [](Half low, Half high) { return bit_cast<u16>(low) | u32{bit_cast<u16>(high)} << 16; });
  t["v_cvt_f16_f32"] = per_lane([](float a) -> Half { return a; });
  t["v_cvt_f32_f16"] = per_lane([](Half a) -> float { return a; });
  t["v_cvt_f16_i16"] = per_lane([](i16 a) -> Half { return a; });
  t["v_cvt_f16_u16"] = per_lane([](u16 a) -> Half { return a; });
  t["v_cvt_i16_f16"] = per_lane([](Half a) { return to_integer<i16>(a); });
  t["v_cvt_u16_f16"] = per_lane([](Half a) { return to_integer<u16>(a); });
  t["v_cvt_f32_f64"] = per_lane([](double a) { return float(a); });
  t["v_cvt_f64_f32"] = per_lane([](float a) { return double{a}; });
  for (const unsigned byte : {0, 1, 2, 3})
    t["v_cvt_f32_ubyte" + std::to_string(byte)] =
        per_lane([=](u32 a) -> float { return u8(a >> 8 * byte); });
  add_scalar_forms(t);
}

}  // namespace vgpu::isa
