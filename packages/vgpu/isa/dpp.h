// DPP: a vector instruction takes its first source from other lanes.
#pragma once

#include "isa/operand_text.h"

namespace vgpu::isa {

// False if `key:value` is not one of DPP's modifiers. The pattern comes before the others.
bool apply_lane_move(Text key, Text value, std::optional<LaneMove>& move);

// Wraps an instruction that has a `move`.
Instruction with_lanes_moved(Instruction instruction, const Architecture& architecture);

// Returns the lanes that are to be written.
u64 move_lanes(const Wave& wave, const LaneMove& move, const u32* from, u32* to);

}  // namespace vgpu::isa
