// Read-modify-write instructions, for any way of addressing.
#pragma once

#include "isa/transfer.h"

namespace vgpu::isa {

struct Atomic {
  // gfx11's name is both of these, as in add_u32. `old_name` is for memory other than LDS.
  std::string name, type, old_name;
  unsigned bytes;
  bool compares;  // it changes only a value that it expects
  std::function<u64(u64 old, u64 data)> update;
};

const std::vector<Atomic>& atomics();

// Lane by lane, where the place is not null. The old values go to `result`, if there is one.
void modify(Wave& wave, const Instruction& i, const Atomic& atomic, const Places& places,
            const Operand& data, const Operand& expected, const Operand* result);

}  // namespace vgpu::isa
