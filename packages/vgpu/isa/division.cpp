// Division is a Newton iteration between three helpers. v_div_scale moves an operand by
// 2^kDivisionScale where a step would leave the normal range, and flags the lanes whose
// quotient v_div_fmas must move back. v_div_fixup supplies the special cases.

#include <limits>

#include "isa/reals.h"
#include "isa/vector.h"

namespace vgpu::isa {
namespace {

template <class T>
constexpr int kDivisionScale = sizeof(T) == 4 ? 64 : 128;

template <class T>
int biased_exponent(T value) {
  return (bit_cast<Bits<T>>(value) & kExponentBits<T>) >> kFractionBits<T>;
}

template <class T>
T scale_for_division(T value, T denominator, T numerator, bool& moves_quotient) {
  using Limits = std::numeric_limits<T>;
  moves_quotient = false;
  if (numerator == 0 || denominator == 0) return Limits::quiet_NaN();

  const T up = std::ldexp(value, kDivisionScale<T>), down = std::ldexp(value, -kDivisionScale<T>);
  const auto is_tiny = [](long double x) { return x != 0 && std::abs(x) < Limits::min(); };
  const bool tiny_reciprocal = is_tiny(1.0L / denominator);
  const bool tiny_quotient = is_tiny(static_cast<long double>(numerator) / denominator);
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
  // Nothing is scaled while both operands are within 2^40 of 1, as nearly all are.
  const auto is_extreme = [](T value) {
    return u32(biased_exponent(value) - biased_exponent(T(1)) + 40) > 80;
  };
  const u64 extreme = lanes_where(wave.lanes, [&](size_t lane) {
    return is_extreme(denominators[lane]) | is_extreme(numerators[lane]);
  });
  u64 mask = 0;
  for (const unsigned lane : LanesOf{wave.exec() & extreme}) {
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
  each_lane(wave.lanes, [&](size_t lane) { results[lane] = std::fma(a[lane], b[lane], c[lane]); });
  for (const unsigned lane : LanesOf{wave.exec() & wave.mask_at(kVcc)}) {
    // In a wider type, so that a denormal quotient is not rounded twice.
    const int exponent = std::abs(c[lane]) >= 2 ? kDivisionScale<T> : -kDivisionScale<T>;
    results[lane] = std::ldexp(fmal(a[lane], b[lane], c[lane]), exponent);
  }
  wave.write(i, results);
}

template <class T>
T div_fixup(T quotient, T denominator, T numerator) {
  using Limits = std::numeric_limits<T>;
  const auto is_finite = [](T value) { return std::abs(value) <= Limits::max(); };
  const auto is_special = [&](T value) { return (value == 0) | !is_finite(value); };
  const bool vanishes =
      biased_exponent(numerator) - biased_exponent(denominator) < (sizeof(T) == 4 ? -150 : -1075);
  const T size = vanishes ? 0 : is_finite(quotient) ? quotient : Limits::infinity();
  const T exact = numerator / denominator;
  return is_special(numerator) | is_special(denominator) ? exact : std::copysign(size, exact);
}

template <class T>
void add_helpers(Table& t, const std::string& type) {
  t["v_div_scale_" + type] = {div_scale<T>};
  t["v_div_fmas_" + type] = {div_fmas<T>};
  t["v_div_fixup_" + type] = per_lane([](T q, T d, T n) { return div_fixup(q, d, n); });
}

}  // namespace

void add_division(Table& t) {
  add_helpers<float>(t, "f32");
  add_helpers<double>(t, "f64");
  t["v_div_fixup_f16"] =
      per_lane([](Half q, Half d, Half n) -> Half { return div_fixup<float>(q, d, n); });
}

}  // namespace vgpu::isa
