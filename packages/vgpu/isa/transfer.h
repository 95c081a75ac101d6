// Loads and stores, for any way of addressing.
#pragma once

#include <algorithm>

#include "isa/wave.h"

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

// Where each lane's bytes are.
using Places = Lanes<u8*>;

// A Space has `Places locate(offset, bytes, nowhere)`. A lane that is inactive, or out of a range
// that the chip itself checks, gets `nowhere`: such a load gives zero and such a store is dropped.
// Ranges are checked for kGranule bytes at a time. A Space reads the address registers when it is
// made, so a load may overwrite them.

// For a Space that finds each lane's place on its own.
template <class F>
Places locate_each(const Wave& wave, u8* nowhere, F place) {
  Places places;
  each_lane(wave.lanes, [&](size_t lane) { places[lane] = nowhere; });
  for (const unsigned lane : wave.active())
    if (u8* found = place(lane)) places[lane] = found;
  return places;
}

// Between these places and an operand's registers, from its `first` on.
void gather(Wave& wave, const Places& places, const Width& width, unsigned bytes,
            const Operand& target, unsigned first);
void scatter(const Wave& wave, const Places& places, const Width& width, unsigned bytes,
             const Operand& source, unsigned first);

constexpr unsigned kWidestAccess = 16;

template <class Space>
void load(Wave& wave, const Space& space, const Width& width, const Operand& target,
          unsigned first = 0) {
  u8 zeros[kWidestAccess] = {};
  const unsigned bytes = std::min(width.bytes, Space::kGranule);
  for (unsigned offset = 0; offset < width.bytes; offset += bytes)
    gather(wave, space.locate(offset, bytes, zeros), width, bytes, target, first + offset / 4);
}

template <class Space>
void store(Wave& wave, const Space& space, const Width& width, const Operand& source) {
  u8 dropped[kWidestAccess];
  const unsigned bytes = std::min(width.bytes, Space::kGranule);
  for (unsigned offset = 0; offset < width.bytes; offset += bytes)
    scatter(wave, space.locate(offset, bytes, dropped), width, bytes, source, offset / 4);
}

inline u8* lds_at(Wave& wave, u32 address, unsigned bytes) {
  return u64{address} + bytes <= wave.lds.size() ? &wave.lds[address] : nullptr;
}

// Before gfx11, kernels reach scratch through the buffer that this describes: swizzled, and with
// the lane's number as its index.
constexpr std::array<u32, 4> kScratchDescriptor = {0, 1u << 31, ~0u, 1u << 23};

// Throws a Fault outside the lane's private memory.
u8* scratch_at(Wave& wave, unsigned lane, u64 address, unsigned bytes);

}  // namespace vgpu::isa
