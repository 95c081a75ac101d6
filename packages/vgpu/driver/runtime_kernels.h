// The runtime's own copy and fill kernels: the only work ever done without executing code.
#pragma once

#include <string>

#include "driver/hsa_abi.h"
#include "driver/memory.h"

namespace vgpu {

// ROCR's kernels are bare machine code with no ELF file. False if this is none of them.
bool run_rocr_kernel(MemoryView& memory, const hsa::Dispatch& packet);

inline bool is_hip_kernel(const std::string& name) { return name.rfind("__amd_rocclr_", 0) == 0; }

constexpr char kHipCopy[] = "__amd_rocclr_copyBuffer";  // Its arguments begin with a Copy.

// Keeps hipMemcpy and hipMemset working under --no-execute. Other kernels are left alone.
void imitate_hip_kernel(MemoryView& memory, const std::string& name, const hsa::Dispatch& packet);

}  // namespace vgpu
