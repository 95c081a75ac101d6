// Loads and stores, for any way of addressing.
#pragma once

#include <algorithm>

#include "isa/bits.h"

namespace vgpu::isa {

// The end of a load's or store's mnemonic, and what it moves.
struct Width {
  const char* name;
  unsigned bytes;
  bool is_signed = false;
  Part part = {};  // of the register
};

constexpr Width kLoads[] = {
    {"u8", 1},
    {"i8", 1, true},
    {"u16", 2},
    {"i16", 2, true},
    {"b32", 4},
    {"b64", 8},
    {"b96", 12},
    {"b128", 16},
    {"d16_u8", 1, false, kLowHalf},
    {"d16_i8", 1, true, kLowHalf},
    {"d16_b16", 2, false, kLowHalf},
    {"d16_hi_u8", 1, false, kHighHalf},
    {"d16_hi_i8", 1, true, kHighHalf},
    {"d16_hi_b16", 2, false, kHighHalf},
};

constexpr Width kStores[] = {
    {"b8", 1},
    {"b16", 2},
    {"b32", 4},
    {"b64", 8},
    {"b96", 12},
    {"b128", 16},
    {"d16_hi_b8", 1, false, kHighHalf},
    {"d16_hi_b16", 2, false, kHighHalf},
};

// memcpy is many times faster when its size is a constant.
inline void copy_small(void* to, const void* from, unsigned bytes) {
  if (bytes == 4)
    memcpy(to, from, 4);
  else if (bytes == 2)
    memcpy(to, from, 2);
  else
    memcpy(to, from, 1);
}

// A Space has `u8* at(lane, offset, bytes)`, which is null where the access is out of range:
// such a load gives zero and such a store is dropped, dword by dword. It reads the address
// registers when it is made, so a load may overwrite them.

template <class Space>
void load(Wave& wave, Space& space, const Width& width, const Operand& target, unsigned first = 0) {
  const unsigned bytes = std::min(width.bytes, 4u);
  const u32 written = ~0u >> (32 - width.part.width) << width.part.shift;
  const u32 kept = wave.architecture.loads_whole_registers ? 0 : ~written;
  for (unsigned offset = 0; offset < width.bytes; offset += 4) {
    u32* words = wave.vgpr(target, first + offset / 4);
    for (const unsigned lane : wave.active()) {
      u32 value = 0;
      if (const u8* source = space.at(lane, offset, bytes)) copy_small(&value, source, bytes);
      if (width.is_signed) value = bit_field(i32(value), 0, 8 * bytes);
      words[lane] = (words[lane] & kept) | (value << width.part.shift & written);
    }
  }
}

template <class Space>
void store(Wave& wave, Space& space, const Width& width, const Operand& source) {
  const unsigned bytes = std::min(width.bytes, 4u);
  for (unsigned offset = 0; offset < width.bytes; offset += 4) {
    const u32* words = wave.vgpr(source, offset / 4);
    for (const unsigned lane : wave.active()) {
      const u32 value = words[lane] >> width.part.shift;
      if (u8* target = space.at(lane, offset, bytes)) copy_small(target, &value, bytes);
    }
  }
}

inline u8* lds_at(Wave& wave, u32 address, unsigned bytes) {
  return u64{address} + bytes <= wave.lds.size() ? &wave.lds[address] : nullptr;
}

}  // namespace vgpu::isa
