#include "isa/float8.h"

#include <algorithm>
#include <cmath>

#include "isa/elements.h"

namespace vgpu::isa {
namespace {

constexpr u8 kSign = 0x80, kOcpNan = 0x7f, kOcpInfinity = 0x7c;

// As many values as the result has registers.
template <unsigned FractionBits>
void widen(Wave& wave, const Instruction& i) {
  const Float8Format& format = Float8Format::of(wave, FractionBits);
  const auto bits = wave.read<u32>(i[1]);
  for (unsigned item = 0; item < i[0].count; ++item) {
    Lanes<float> values;
    each_lane(wave.lanes, [&](size_t n) { values[n] = format.widened(bits[n] >> 8 * item); });
    wave.write<float>(i, element<float>(i[0], item), values);
  }
}

template <unsigned FractionBits>
void narrow(Wave& wave, const Instruction& i) {
  const Float8Format& format = Float8Format::of(wave, FractionBits);
  const auto low = wave.read<float>(i[1]), high = wave.read<float>(i[2]);
  Lanes<u16> pairs{};
  for (const unsigned n : wave.active())
    pairs[n] = format.rounded(low[n]) | format.rounded(high[n]) << 8;
  wave.write(i, pairs);
}

}  // namespace

Float8Format::Float8Format(unsigned fraction_bits, bool is_ocp)
    : fraction_bits_(fraction_bits),
      least_exponent_(1 + is_ocp - (64 >> fraction_bits)),
      is_ocp_(is_ocp),
      largest_(!is_ocp ? 0x7f : (fraction_bits == 2 ? kOcpInfinity : kOcpNan) - 1) {
  for (unsigned bits = 0; bits < kSign; ++bits) {
    const int steps = std::max<int>(bits >> fraction_bits, 1) - 1;
    const float finite =
        std::ldexp(bits - (steps << fraction_bits), least_exponent_ + steps - fraction_bits_);
    values_[bits] = bits <= largest_ ? finite : bits == kOcpInfinity ? INFINITY : NAN;
    values_[bits | kSign] = -values_[bits];
  }
  if (!is_ocp) values_[kSign] = NAN;
}

const Float8Format& Float8Format::of(const Wave& wave, unsigned fraction_bits) {
  static const Float8Format kFormats[2][2] = {{{2, false}, {2, true}}, {{3, false}, {3, true}}};
  return kFormats[fraction_bits - 2][wave.architecture.has_ocp_floats];
}

u8 Float8Format::rounded(float value) const {
  const u8 sign = std::signbit(value) ? kSign : 0;
  if (std::isnan(value)) return is_ocp_ ? sign | kOcpNan : kSign;
  const float size = std::min(std::abs(value), 0x1p20f);
  const int exponent = std::max(std::ilogb(size), least_exponent_);
  // A fraction that is rounded up to 2 carries into the exponent.
  const unsigned bits = ((exponent - least_exponent_) << fraction_bits_) +
                        std::lrint(std::ldexp(size, fraction_bits_ - exponent));
  return bits || is_ocp_ ? sign | std::min(bits, largest_ + 1) : 0;
}

void add_float8(Table& t) {
  t["v_cvt_f32_fp8"] = t["v_cvt_pk_f32_fp8"] = {widen<3>, kParts};
  t["v_cvt_f32_bf8"] = t["v_cvt_pk_f32_bf8"] = {widen<2>, kParts};
  t["v_cvt_pk_fp8_f32"] = {narrow<3>, kParts};
  t["v_cvt_pk_bf8_f32"] = {narrow<2>, kParts};
}

}  // namespace vgpu::isa
