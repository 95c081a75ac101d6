// Machine code to text, by the comgr library of the program under test.
#pragma once

#include <string>

#include "driver/memory.h"

namespace vgpu::isa {

struct Disassembly {
  std::string text;
  unsigned size;
};

// Throws a Fault if the bytes are no instruction.
Disassembly disassemble(const Device& device, MemoryView& memory, uint64_t address);

}  // namespace vgpu::isa
