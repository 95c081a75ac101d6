// One name for each operation, whatever the generation or encoding.
#pragma once

#include <string>

namespace vgpu::isa {

// The key in the table of operations.
std::string canonical_name(std::string mnemonic, unsigned generation);

// Whether a 16-bit result leaves the rest of its register alone, rather than zeroing it.
bool keeps_other_half(const std::string& mnemonic, unsigned generation);

}  // namespace vgpu::isa
