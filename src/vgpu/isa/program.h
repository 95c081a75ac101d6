// A kernel's instructions, each decoded when a wave first reaches it.
#pragma once

#include "driver/memory.h"
#include "isa/instruction.h"

namespace vgpu::isa {

class Program {
 public:
  explicit Program(const Device& device) : device_(device) {}

  // For any thread. The instruction stays where it is.
  const Instruction& at(MemoryView& memory, uint64_t address);

 private:
  const Device& device_;
  std::mutex mutex_;
  std::unordered_map<uint64_t, Instruction> instructions_;
};

}  // namespace vgpu::isa
