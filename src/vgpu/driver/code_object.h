// Finding a kernel's name and target from the code object that the runtime loaded.
#pragma once

#include <optional>
#include <string>

#include "driver/memory.h"

namespace vgpu {

struct KernelSymbol {
  std::string name;
  unsigned machine;  // EF_AMDGPU_MACH
};

// Nothing, if no loaded code object has a kernel descriptor at that address.
std::optional<KernelSymbol> find_kernel_symbol(MemoryView& memory, uint64_t descriptor);

}  // namespace vgpu
