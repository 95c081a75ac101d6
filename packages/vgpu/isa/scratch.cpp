// Scratch: each lane's private memory, for its stack and for registers that do not fit.
//
// A chip interleaves the lanes' words. No instruction can see that, so here they lie apart.

#include <cinttypes>

#include "isa/transfer.h"

namespace vgpu::isa {
namespace {

// The sum of a lane's offset, a scalar one and the instruction's. Either register may be "off".
class Scratch {
 public:
  static constexpr unsigned kGranule = kWidestAccess;

  Scratch(Wave& wave, const Instruction& i, const Operand& offsets)
      : offsets_(wave.read<u32>(offsets)),
        wave_(wave),
        start_(wave.read_scalar<u32>(i[2]) + i.offset) {}

  Places locate(unsigned offset, unsigned bytes, u8* nowhere) const {
    return locate_each(wave_, nowhere, [&](unsigned lane) {
      return scratch_at(wave_, lane, u32(start_ + offsets_[lane] + offset), bytes);
    });
  }

 private:
  const Lanes<u32> offsets_;
  Wave& wave_;
  const u32 start_;
};

}  // namespace

u8* scratch_at(Wave& wave, unsigned lane, u64 address, unsigned bytes) {
  if (address + bytes > wave.private_bytes)
    throw Fault(format("%u bytes at 0x%" PRIx64 " are outside its %u bytes of scratch memory",
                       bytes, address, wave.private_bytes));
  return &wave.scratch[u64{lane} * wave.private_bytes + address];
}

void add_scratch(Table& t) {
  for (const Width& width : kLoads)
    t[std::string("scratch_load_") + width.name] = {[&width](Wave& wave, const Instruction& i) {
                                                      load(wave, Scratch(wave, i, i[1]), width,
                                                           i[0]);
                                                    },
                                                    kOffsets | kCachePolicy};
  for (const Width& width : kStores)
    t[std::string("scratch_store_") + width.name] = {[&width](Wave& wave, const Instruction& i) {
                                                       store(wave, Scratch(wave, i, i[0]), width,
                                                             i[1]);
                                                     },
                                                     kOffsets | kCachePolicy};
}

}  // namespace vgpu::isa
