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

}  // namespace

void gather(Wave& wave, const Places& places, const Width& width, unsigned bytes,
            const Operand& target, unsigned first) {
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
  const auto part = bytes >= 4 ? put<u32> : bytes == 2 ? put<u16> : put<u8>;
  for (unsigned offset = 0; offset < bytes; offset += 4)
    part(wave.active(), places, offset, wave.vgpr(source, first + offset / 4), width.part.shift);
}

}  // namespace vgpu::isa
