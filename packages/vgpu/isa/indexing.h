// Registers that are chosen at run time, by adding M0 to their numbers.
#pragma once

#include "isa/wave.h"

namespace vgpu::isa {

// gfx9 has no instructions for that. It has a mode, from s_set_gpr_idx_on to s_set_gpr_idx_off, in
// which every instruction must be executed by this.
void execute_indexed(Wave& wave, const Instruction& instruction);

}  // namespace vgpu::isa
