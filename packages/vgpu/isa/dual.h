// Dual issue: two vector instructions in one, which both read their sources before either writes.
#pragma once

#include "isa/instruction.h"

namespace vgpu::isa {

Instruction dual(Instruction x, Instruction y);

}  // namespace vgpu::isa
