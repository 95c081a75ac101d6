// The local data share: memory that the waves of one workgroup have in common.

#include "isa/atomic.h"

namespace vgpu::isa {
namespace {

// An access that is not wholly inside the workgroup's share reads zero and writes nothing.
struct Lds {
  static constexpr unsigned kGranule = kWidestAccess;

  Lds(Wave& wave, const Operand& operand, u32 displacement)
      : addresses(wave.read<u32>(operand)), wave(wave), displacement(displacement) {}

  Places locate(unsigned, unsigned bytes, u8* nowhere) const {
    const u32 size = wave.lds.size(), end = size < bytes ? 0 : size - bytes + 1;
    u8* const base = wave.lds.data();
    const u32 moved = displacement;
    Places places;
    const u64 inside = lanes_where(wave.lanes, [&](size_t lane) {
      places[lane] = base + (addresses[lane] + moved);
      return addresses[lane] + moved < end;
    });
    for (const unsigned lane : LanesOf{~(inside & wave.exec()) & wave.all_lanes})
      places[lane] = nowhere;
    return places;
  }

  const Lanes<u32> addresses;
  Wave& wave;
  u32 displacement;
};

// ds_load_d16_hi_u8 is called ds_load_u8_d16_hi.
std::string suffix(const Width& width, bool is_load) {
  if (width.part.width == 32) return width.name;
  const char* sign = !is_load ? "b" : width.is_signed ? "i" : "u";
  return sign + std::to_string(8 * width.bytes) + (width.part.shift ? "_d16_hi" : "_d16");
}

// Two elements at once, whose offsets count in units of `stride` elements.
void add_pairs(Table& t, const std::string& form, unsigned stride, const Width& width) {
  const unsigned unit = stride * width.bytes;
  t["ds_load_" + form + width.name] = {[=](Wave& wave, const Instruction& i) {
                                         Lds lds(wave, i[1], i.offset0 * unit);
                                         load(wave, lds, width, i[0]);
                                         lds.displacement = i.offset1 * unit;
                                         load(wave, lds, width, i[0], width.bytes / 4);
                                       },
                                       kOffsets};
  t["ds_store_" + form + width.name] = {[=](Wave& wave, const Instruction& i) {
                                          Lds lds(wave, i[0], i.offset0 * unit);
                                          store(wave, lds, width, i[1]);
                                          lds.displacement = i.offset1 * unit;
                                          store(wave, lds, width, i[2]);
                                        },
                                        kOffsets};
}

// Operands: the old value if it returns one, the address, then the data.
Operation lds_atomic(const Atomic& atomic, bool returns, bool expected_first = false) {
  return {[=, &atomic](Wave& wave, const Instruction& i) {
            const Places places = Lds(wave, i[returns], i.offset).locate(0, atomic.bytes, nullptr);
            const Operand &first = i[returns + 1], &second = i[returns + 2];
            modify(wave, i, atomic, places, expected_first ? second : first,
                   expected_first ? first : second, returns ? &i[0] : nullptr);
          },
          kOffsets};
}

void add_lds_atomics(Table& t) {
  for (const Atomic& atomic : atomics())
    for (const bool returns : {false, true}) {
      const std::string end = (returns ? "_rtn_" : "_") + atomic.type;
      const std::string name = atomic.name == "swap" ? "storexchg"
                               : atomic.compares     ? "cmpstore"
                                                     : atomic.name;
      t["ds_" + name + end] = lds_atomic(atomic, returns);
      // gfx11 swapped the operands when it renamed this.
      if (atomic.compares) t["ds_cmpst" + end] = lds_atomic(atomic, returns, true);
    }
}

}  // namespace

void add_lds(Table& t) {
  add_lds_atomics(t);
  for (const Width& width : kLoads)
    t["ds_load_" + suffix(width, true)] = {[&width](Wave& wave, const Instruction& i) {
                                             Lds lds(wave, i[1], i.offset);
                                             load(wave, lds, width, i[0]);
                                           },
                                           kOffsets};
  for (const Width& width : kStores)
    t["ds_store_" + suffix(width, false)] = {[&width](Wave& wave, const Instruction& i) {
                                               Lds lds(wave, i[0], i.offset);
                                               store(wave, lds, width, i[1]);
                                             },
                                             kOffsets};
  for (const Width& width : {Width{"b32", 4}, Width{"b64", 8}}) {
    add_pairs(t, "2addr_", 1, width);
    add_pairs(t, "2addr_stride64_", 64, width);
  }
}

}  // namespace vgpu::isa
