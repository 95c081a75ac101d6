// A kernel's instructions, each decoded when a wave first reaches it.
#pragma once

#include "driver/memory.h"
#include "driver/stop.h"
#include "isa/instruction.h"

namespace vgpu::isa {

class Program {
 public:
  struct BadCode : Fault {
    BadCode(const std::string& cause, uint64_t address) : Fault(cause), address(address) {}
    uint64_t address;
  };

  explicit Program(const Device& device) : device_(device) {}

  // For any thread. The instruction stays where it is.
  const Instruction& at(MemoryView& memory, uint64_t address);

 private:
  Instruction read(MemoryView& memory, uint64_t address) const;

  const Device& device_;
  std::mutex mutex_;
  std::unordered_map<uint64_t, Instruction> instructions_;
};

}  // namespace vgpu::isa
