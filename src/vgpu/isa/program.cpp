#include "isa/program.h"

#include "driver/stop.h"
#include "isa/decoder.h"
#include "isa/disassembler.h"

namespace vgpu::isa {

const Instruction& Program::at(MemoryView& memory, uint64_t address) {
  std::lock_guard lock(mutex_);
  if (const auto known = instructions_.find(address); known != instructions_.end())
    return known->second;

  const Disassembly code = disassemble(device_, memory, address);
  Instruction instruction;
  try {
    instruction = decode(code.text, Architecture(device_));
  } catch (const std::exception& fault) {
    throw Fault(format("%s: `%s`", fault.what(), code.text.c_str()));
  }
  instruction.address = address;
  instruction.size = code.size;
  instruction.immediate = memory.read<int16_t>(address);
  instruction.text = code.text;
  return instructions_[address] = std::move(instruction);
}

}  // namespace vgpu::isa
