// From the disassembler's text to an instruction that can be executed.
#pragma once

#include "isa/architecture.h"
#include "isa/instruction.h"

namespace vgpu::isa {

// Throws a Fault for any mnemonic, operand or modifier that is not implemented.
Instruction decode(const std::string& text, const Architecture& architecture);

}  // namespace vgpu::isa
