// Bit manipulation that scalar and vector instructions share.
#pragma once

#include <algorithm>

#include "isa/wave.h"

namespace vgpu::isa {

// `width` bits from `offset` on, sign-extended if T is signed.
template <class T>
T bit_field(T value, unsigned offset, unsigned width) {
  constexpr unsigned kBits = 8 * sizeof(T);
  // With no branch, so that loops over lanes are vectorised.
  const unsigned end = std::min(offset + width, kBits);
  const T field =
      T(std::make_unsigned_t<T>(value) << (kBits - end) % kBits) >> (kBits - end + offset) % kBits;
  return width ? field : 0;
}

inline u32 bit_mask(u32 width, u32 offset) { return ((1u << (width & 31)) - 1) << (offset & 31); }

inline u32 reversed(u32 value) {
  u32 result = 0;
  for (unsigned bit = 0; bit < 32; ++bit) result |= (value >> bit & 1) << (31 - bit);
  return result;
}

// These give -1 where there is no such bit.
inline u32 leading_zeros(u32 value) { return value ? __builtin_clz(value) : -1; }
inline u32 trailing_zeros(u64 value) { return value ? __builtin_ctzll(value) : -1; }
inline u32 leading_signs(i32 value) { return leading_zeros(value < 0 ? ~value : value); }

}  // namespace vgpu::isa
