// Floating-point arithmetic that several families of instructions share.
#pragma once

#include <cmath>

#include "isa/numbers.h"

namespace vgpu::isa {

// Zero for a denormal. Without branches, so that loops over lanes are vectorised.
template <class T>
T flushed(T value) {
  const Bits<T> bits = bit_cast<Bits<T>>(value);
  return bit_cast<T>(Bits<T>(bits & kExponentBits<T> ? bits : bits & kSignBit<T>));
}

// A number beats NaN, and -0 is less than +0.
template <class T>
T minimum(T a, T b) {
  return std::isnan(b) || a < b || (a == b && std::signbit(a)) ? a : b;
}

template <class T>
T maximum(T a, T b) {
  return -minimum<T>(-a, -b);
}

template <class T>
T fused(T a, T b, T c) {
  if constexpr (std::is_same_v<T, Half>)
    return double{a} * b + c;
  else
    return std::fma(a, b, c);
}

// The older multiply-add rounds twice, and has no denormals whatever the mode says.
inline float unfused(float a, float b, float c) {
  return flushed(flushed(flushed(a) * flushed(b)) + flushed(c));
}

}  // namespace vgpu::isa
