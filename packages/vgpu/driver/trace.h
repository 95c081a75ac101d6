// The trace: one line of JSON for each dispatch.
#pragma once

#include "driver/code_object.h"
#include "driver/hsa_abi.h"

namespace vgpu {

struct Outcome {
  bool executed = false;
  uint64_t instructions = 0;
  std::string error;
};

void trace(const Device& device, const KernelSymbol& kernel, const hsa::Dispatch& packet,
           const Outcome& outcome);

}  // namespace vgpu
