// Loops over a wave's lanes. They go in blocks of a fixed size, which the compiler vectorises.
#pragma once

#include <array>

#include "isa/numbers.h"

namespace vgpu::isa {

constexpr unsigned kMaxLanes = 64, kBlock = 32;

template <class T>
struct alignas(32) Lanes : std::array<T, kMaxLanes> {};

// The set bits of a mask, for range-based loops.
struct LanesOf {
  u64 mask;

  LanesOf begin() const { return *this; }
  LanesOf end() const { return {0}; }
  unsigned operator*() const { return __builtin_ctzll(mask); }
  void operator++() { mask &= mask - 1; }
  bool operator!=(LanesOf other) const { return mask != other.mask; }
};

inline constexpr auto kLaneBits = [] {
  std::array<u32, kBlock> bits{};
  for (unsigned lane = 0; lane < kBlock; ++lane) bits[lane] = 1u << lane;
  return bits;
}();

// visit(lane, whether the mask has it). No visit may depend on what another writes.
template <class F>
[[gnu::always_inline]] inline void each_lane(unsigned lanes, u64 mask, F visit) {
  size_t first = 0;
  do {
    const u32 bits = mask >> first;
#pragma GCC ivdep
    for (size_t n = 0; n < kBlock; ++n) visit(first + n, (bits & kLaneBits[n]) != 0);
  } while ((first += kBlock) < lanes);
}

template <class F>
[[gnu::always_inline]] inline void each_lane(unsigned lanes, F visit) {
  each_lane(lanes, 0, [&](size_t lane, bool) __attribute__((always_inline)) { visit(lane); });
}

template <class F>
[[gnu::always_inline]] inline u64 lanes_where(unsigned lanes, F holds) {
  u64 mask = 0;
  size_t first = 0;
  do {
    u32 bits = 0;
    for (size_t n = 0; n < kBlock; ++n) bits |= kLaneBits[n] & -u32(holds(first + n));
    mask |= u64{bits} << first;
  } while ((first += kBlock) < lanes);
  return mask;
}

}  // namespace vgpu::isa
