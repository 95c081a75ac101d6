// The local data share: memory that the waves of one workgroup have in common.

#include "isa/transfer.h"

namespace vgpu::isa {
namespace {

struct Lds {
  Wave& wave;
  Lanes<u32> addresses;
  u32 displacement;

  u8* at(unsigned lane, unsigned offset, unsigned bytes) {
    return lds_at(wave, addresses[lane] + displacement + offset, bytes);
  }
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
                                         Lds lds{wave, wave.read<u32>(i[1]), i.offset0 * unit};
                                         load(wave, lds, width, i[0]);
                                         lds.displacement = i.offset1 * unit;
                                         load(wave, lds, width, i[0], width.bytes / 4);
                                       },
                                       kOffsets};
  t["ds_store_" + form + width.name] = {[=](Wave& wave, const Instruction& i) {
                                          Lds lds{wave, wave.read<u32>(i[0]), i.offset0 * unit};
                                          store(wave, lds, width, i[1]);
                                          lds.displacement = i.offset1 * unit;
                                          store(wave, lds, width, i[2]);
                                        },
                                        kOffsets};
}

}  // namespace

void add_lds(Table& t) {
  for (const Width& width : kLoads)
    t["ds_load_" + suffix(width, true)] = {[&width](Wave& wave, const Instruction& i) {
                                             Lds lds{wave, wave.read<u32>(i[1]), u32(i.offset)};
                                             load(wave, lds, width, i[0]);
                                           },
                                           kOffsets};
  for (const Width& width : kStores)
    t["ds_store_" + suffix(width, false)] = {[&width](Wave& wave, const Instruction& i) {
                                               Lds lds{wave, wave.read<u32>(i[0]), u32(i.offset)};
                                               store(wave, lds, width, i[1]);
                                             },
                                             kOffsets};
  for (const Width& width : {Width{"b32", 4}, Width{"b64", 8}}) {
    add_pairs(t, "2addr_", 1, width);
    add_pairs(t, "2addr_stride64_", 64, width);
  }
}

}  // namespace vgpu::isa
