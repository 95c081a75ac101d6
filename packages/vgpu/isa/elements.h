// Operands that hold several values in each lane, as those of matrix instructions do.
#pragma once

#include "isa/float8.h"

namespace vgpu::isa {

// A constant stands for every element.
inline Operand element(Operand operand, unsigned index, unsigned bits) {
  if (operand.kind != Operand::kVgpr) return operand;
  if (index * bits / 32 >= operand.count) throw Fault("an operand has too few registers");
  operand.first += index * bits / 32;
  operand.part = {u8(index * bits % 32), u8(bits)};
  return operand;
}

// The types that only matrices have. An operand says whether its integers are signed.
template <unsigned Width>
struct Integers {};
template <unsigned FractionBits>
struct Float8 {
  static constexpr unsigned kFraction = FractionBits;
};
using Fp8 = Float8<3>;
using Bf8 = Float8<2>;
// A float of whose fraction only ten bits count.
enum XFloat : u32 {};

template <class T>
constexpr bool kIsFloat8 = std::is_same_v<T, Fp8> || std::is_same_v<T, Bf8>;

template <class T>
constexpr unsigned kWidth = kIsFloat8<T> ? 8 : 8 * kBytes<T>;
template <unsigned Width>
constexpr unsigned kWidth<Integers<Width>> = Width;

template <class T>
Operand element(const Operand& operand, unsigned index) {
  return element(operand, index, kWidth<T>);
}

template <class T>
auto read_element(const Wave& wave, const Operand& operand, unsigned index) {
  using Read = std::conditional_t<kIsReal<T>, T, i32>;
  const auto read = wave.read<Read>(element<T>(operand, index));
  if constexpr (kIsFloat8<T>) {
    const Float8Format& format = Float8Format::of(wave, T::kFraction);
    Lanes<float> values;
    each_lane(wave.lanes, [&](size_t lane) { values[lane] = format.widened(read[lane]); });
    return values;
  } else if constexpr (std::is_same_v<T, XFloat>) {
    Lanes<float> values;
    each_lane(wave.lanes,
              [&](size_t lane) { values[lane] = bit_cast<float>(read[lane] & ~0x1fff); });
    return values;
  } else {
    return read;
  }
}

}  // namespace vgpu::isa
