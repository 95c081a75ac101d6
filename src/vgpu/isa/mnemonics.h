// One name for each operation, whatever the generation or encoding.
#pragma once

#include <string>

namespace vgpu::isa {

// The key in the table of operations.
std::string canonical_name(std::string mnemonic);

}  // namespace vgpu::isa
