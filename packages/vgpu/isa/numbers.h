// The types of the values in registers.
#pragma once

#include <cstdint>
#include <cstring>
#include <type_traits>

namespace vgpu::isa {

using u8 = uint8_t;
using i8 = int8_t;
using u16 = uint16_t;
using i16 = int16_t;
using u32 = uint32_t;
using i32 = int32_t;
using u64 = uint64_t;
using i64 = int64_t;

template <class To, class From>
To bit_cast(From from) {
  return __builtin_bit_cast(To, from);
}

// A 16-bit real, held as a float from when it is read until it is written. Only writing rounds it.
// A float is wide enough that rounding the result of one operation again gives the right half.
template <unsigned FractionBits>
struct Narrow {
  Narrow(float value) : value(value) {}
  operator float() const { return value; }

  float value;
};

using Half = Narrow<10>;
using BFloat = Narrow<7>;

// A half as it lies in its register. Unlike a u16, it reads the constant 1.0 as 0x3c00.
enum HalfBits : u16 {};

template <class T>
constexpr bool kIsNarrow = std::is_same_v<T, Half> || std::is_same_v<T, BFloat>;

template <class T>
constexpr bool kIsReal = std::is_floating_point_v<T> || kIsNarrow<T>;

// What arithmetic on a T is done in.
template <class T>
using Held = std::conditional_t<kIsNarrow<T>, float, T>;

// In a register.
template <class T>
constexpr unsigned kBytes = kIsNarrow<T> ? 2 : sizeof(T);

template <class T>
using Bits = std::conditional_t<kBytes<T> == 8, u64, std::conditional_t<kBytes<T> == 4, u32, u16>>;

template <class T>
constexpr Bits<T> kSignBit = Bits<T>{1} << (8 * kBytes<T> - 1);

template <class T>
constexpr unsigned kFractionBits = kBytes<T> == 8              ? 52
                                   : kBytes<T> == 4            ? 23
                                   : std::is_same_v<T, BFloat> ? 7
                                                               : 10;

template <class T>
constexpr Bits<T> kExponentBits = kSignBit<T> - (Bits<T>{1} << kFractionBits<T>);

}  // namespace vgpu::isa
