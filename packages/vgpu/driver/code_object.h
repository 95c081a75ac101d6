// Finding a kernel's name and target from the code object that the runtime loaded.
#pragma once

#include <optional>
#include <string>

#include "driver/memory.h"

namespace vgpu {

struct KernelSymbol {
  std::string name;
  unsigned machine;  // EF_AMDGPU_MACH
  // Empty where the code runs with the feature on or off.
  std::optional<bool> sramecc, xnack;

  // As in a target id: "sramecc+:xnack-".
  std::string features() const;
};

// Nothing, if no loaded code object has a kernel descriptor at that address.
std::optional<KernelSymbol> find_kernel_symbol(MemoryView& memory, uint64_t descriptor);

}  // namespace vgpu
