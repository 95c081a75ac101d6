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

// IEEE half precision. Arithmetic on it is done in float, which is wide enough that rounding
// the result of one operation again gives the right half.
class Half {
 public:
  Half() = default;

  Half(double value) {
    const u16 sign = bit_cast<u64>(value) >> 48 & 0x8000;
    const double size = __builtin_fabs(value);
    if (!(size < 0x1p16)) {
      bits_ = sign | (size == size ? 0x7c00 : 0x7e00);
      return;
    }
    // Adding a number whose last bit is worth the half's last bit makes the host do the rounding.
    // What it leaves in the low bits has the leading one, which carries into the exponent.
    const u64 exponent = bit_cast<u64>(size < 0x1p-14 ? 0x1p-14 : size) >> 52;
    const u16 significand = bit_cast<u64>(size + bit_cast<double>((exponent + 42) << 52));
    bits_ = sign | (((exponent - (1023 - 14)) << 10) + significand);
  }

  operator float() const {
    const u32 sign = (bits_ & 0x8000u) << 16, rest = bits_ & 0x7fff;
    if (rest < 0x400) return bit_cast<float>(sign | bit_cast<u32>(rest * 0x1p-24f));
    return bit_cast<float>(sign | ((rest << 13) + (rest < 0x7c00 ? 112 << 23 : 224 << 23)));
  }

 private:
  u16 bits_;
};

template <class T>
constexpr bool kIsReal = std::is_floating_point_v<T> || std::is_same_v<T, Half>;

template <class T>
using Bits = std::conditional_t<sizeof(T) == 8, u64, std::conditional_t<sizeof(T) == 4, u32, u16>>;

template <class T>
constexpr Bits<T> kSignBit = Bits<T>{1} << (8 * sizeof(T) - 1);

template <class T>
constexpr unsigned kFractionBits = sizeof(T) == 8   ? 52
                                   : sizeof(T) == 4 ? 23
                                                    : 10;

template <class T>
constexpr Bits<T> kExponentBits = kSignBit<T> - (Bits<T>{1} << kFractionBits<T>);

}  // namespace vgpu::isa
