#include "isa/transfer.h"

namespace vgpu::isa {
namespace {

// Neither of these two loops is faster as vector code.
template <class T>
[[gnu::optimize("no-tree-vectorize")]] void fetch(unsigned lanes, u8* const* places, size_t offset,
                                                  u32* words) {
#pragma GCC unroll 8
  for (size_t lane = 0; lane < lanes; ++lane) {
    T value;
    __builtin_memcpy(&value, places[lane] + offset, sizeof value);
    words[lane] = value;
  }
}

template <class T>
void put(LanesOf lanes, const Places& places, size_t offset, const u32* words, unsigned shift) {
  for (const unsigned lane : lanes) {
    const T value = words[lane] >> shift;
    memcpy(places[lane] + offset, &value, sizeof value);
  }
}

using TwoWords [[gnu::vector_size(8)]] = u32;
using FourWords [[gnu::vector_size(16)]] = u32;

// Kernels rely on another workgroup seeing all of an aligned access of 8 or 16 bytes, or none of
// it. The host does the same for one access of its own, which `volatile` keeps in one piece.
template <class Value>
struct Wide {
  static constexpr unsigned kWords = sizeof(Value) / 4;
  struct [[gnu::packed]] Unaligned {
    volatile Value value;
  };

  static void gather(Wave& wave, const Places& places, const Operand& target, unsigned first) {
    const bool is_whole = wave.exec() == wave.all_lanes;
    Lanes<u32> values[kWords];
    u32* words[kWords];
    for (unsigned n = 0; n < kWords; ++n)
      words[n] = is_whole ? wave.vgpr(target, first + n) : values[n].data();
    for (size_t lane = 0, lanes = wave.lanes; lane < lanes; ++lane) {
      const Value value = reinterpret_cast<Unaligned*>(places[lane])->value;
      for (unsigned n = 0; n < kWords; ++n) words[n][lane] = value[n];
    }
    for (unsigned n = 0; !is_whole && n < kWords; ++n)
      wave.merge(wave.vgpr(target, first + n), values[n]);
  }

  static void scatter(const Wave& wave, const Places& places, const Operand& source,
                      unsigned first) {
    const u32* words[kWords];
    for (unsigned n = 0; n < kWords; ++n) words[n] = wave.vgpr(source, first + n);
    for (const unsigned lane : wave.active()) {
      Value value{};
      for (unsigned n = 0; n < kWords; ++n) value[n] = words[n][lane];
      reinterpret_cast<Unaligned*>(places[lane])->value = value;
    }
  }
};

}  // namespace

void gather(Wave& wave, const Places& places, const Width& width, unsigned bytes,
            const Operand& target, unsigned first) {
  if (bytes == 8) return Wide<TwoWords>::gather(wave, places, target, first);
  if (bytes == 16) return Wide<FourWords>::gather(wave, places, target, first);
  Lanes<u32> values;
  if (bytes >= 4) {
    const bool is_whole = wave.exec() == wave.all_lanes;
    for (unsigned offset = 0; offset < bytes; offset += 4) {
      u32* const words = wave.vgpr(target, first + offset / 4);
      fetch<u32>(wave.lanes, places.data(), offset, is_whole ? words : values.data());
      if (!is_whole) wave.merge(words, values);
    }
    return;
  }
  const auto narrow = bytes == 2 ? (width.is_signed ? fetch<i16> : fetch<u16>)
                                 : (width.is_signed ? fetch<i8> : fetch<u8>);
  narrow(wave.lanes, places.data(), 0, values.data());
  const unsigned shift = width.part.shift;
  const u32 written = ~0u >> (32 - width.part.width) << shift;
  each_lane(wave.lanes, [&](size_t lane) { values[lane] = values[lane] << shift & written; });
  wave.merge(wave.vgpr(target, first), values,
             wave.architecture.loads_whole_registers ? ~0u : written);
}

void scatter(const Wave& wave, const Places& places, const Width& width, unsigned bytes,
             const Operand& source, unsigned first) {
  if (bytes == 8) return Wide<TwoWords>::scatter(wave, places, source, first);
  if (bytes == 16) return Wide<FourWords>::scatter(wave, places, source, first);
  const auto part = bytes >= 4 ? put<u32> : bytes == 2 ? put<u16> : put<u8>;
  for (unsigned offset = 0; offset < bytes; offset += 4)
    part(wave.active(), places, offset, wave.vgpr(source, first + offset / 4), width.part.shift);
}

}  // namespace vgpu::isa
