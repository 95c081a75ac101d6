// Floating-point arithmetic that several families of instructions share.
// It has no branches, so that loops over lanes are vectorised.
#pragma once

#include <immintrin.h>

#include <cmath>

#include "isa/numbers.h"

namespace vgpu::isa {

template <class T>
float widened(u16 bits) {
  return std::is_same_v<T, Half> ? _cvtsh_ss(bits) : bit_cast<float>(u32{bits} << 16);
}

// To nearest, and on a tie to even.
template <class T>
u16 rounded(float value) {
  if (std::is_same_v<T, Half>) return _cvtss_sh(value, _MM_FROUND_TO_NEAREST_INT);
  constexpr u32 kQuiet = 1 << 22;
  const u32 bits = bit_cast<u32>(value);
  return (value == value ? bits + 0x7fff + (bits >> 16 & 1) : bits | kQuiet) >> 16;
}

// Zero for a denormal.
template <class T>
Bits<T> flushed_bits(Bits<T> bits) {
  return bits & kExponentBits<T> ? bits : bits & kSignBit<T>;
}

inline float flushed(float value) {
  return bit_cast<float>(flushed_bits<float>(bit_cast<u32>(value)));
}

// A number beats NaN, and -0 is less than +0.
template <class T>
T minimum(T a, T b) {
  const T either = bit_cast<T>(bit_cast<Bits<T>>(a) | bit_cast<Bits<T>>(b));
  return a == b ? either : (a < b) | (b != b) ? a : b;
}

template <class T>
T maximum(T a, T b) {
  return -minimum<T>(-a, -b);
}

// The float next to an exact value whose last bit says whether anything was lost. Rounding that to
// 16 bits gives what rounding the exact value would. `error` is the exact value less `nearest`.
inline float to_odd(float nearest, float error) {
  const u32 bits = bit_cast<u32>(nearest), too_large = (bits ^ bit_cast<u32>(error)) >> 31;
  return (error < 0) | (error > 0) ? bit_cast<float>((bits - too_large) | 1) : nearest;
}

// Ready to be written as a T.
template <class T>
Held<T> from_exact(double value) {
  if constexpr (kIsNarrow<T>) return to_odd(float(value), value - float(value));
  return value;
}

template <class T>
T fused(T a, T b, T c) {
  if constexpr (std::is_same_v<T, Half>) {
    // The product of two halves is exact, and so is this error of the sum.
    const float product = a * b, sum = product + c, part = sum - product;
    return to_odd(sum, (product - (sum - part)) + (c - part));
  } else {
    return std::fma(a, b, c);
  }
}

// The older multiply-add rounds twice, and has no denormals whatever the mode says.
inline float unfused(float a, float b, float c) {
  return flushed(flushed(flushed(a) * flushed(b)) + flushed(c));
}

}  // namespace vgpu::isa
