// From the disassembler's text to an instruction that can be executed.
#pragma once

#include "isa/instruction.h"

namespace vgpu::isa {

// Throws a Fault for any mnemonic, operand or modifier that is not implemented.
Instruction decode(const std::string& text, unsigned generation);

}  // namespace vgpu::isa
