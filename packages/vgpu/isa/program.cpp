#include "isa/program.h"

#include "isa/decoder.h"
#include "isa/disassembler.h"

namespace vgpu::isa {

const Instruction& Program::at(MemoryView& memory, uint64_t address) {
  constexpr unsigned kMostHints = 64;
  static const Operation* const nothing = new Operation{[](Wave&, const Instruction&) {}};
  std::lock_guard lock(mutex_);
  if (const auto known = instructions_.find(address); known != instructions_.end())
    return known->second;

  unsigned hints = 0, hint_bytes = 0;
  Instruction instruction = read(memory, address);
  for (; !instruction.operation->execute && hints < kMostHints; ++hints)
    instruction = read(memory, address + (hint_bytes += instruction.size));
  if (!instruction.operation->execute) instruction.operation = nothing;
  instruction.address = address;
  instruction.size += instruction.hint_bytes = hint_bytes;
  instruction.hints = hints;
  return instructions_[address] = std::move(instruction);
}

Instruction Program::read(MemoryView& memory, uint64_t address) const {
  std::string quoted;
  try {
    const Disassembly code = disassemble(device_, memory, address);
    quoted = ": `" + code.text + "`";
    Instruction instruction = decode(code.text, Architecture(device_));
    instruction.size = code.size;
    instruction.immediate = memory.read<int16_t>(address);
    instruction.text = code.text;
    return instruction;
  } catch (const std::exception& error) {
    throw BadCode(error.what() + quoted, address);
  }
}

}  // namespace vgpu::isa
