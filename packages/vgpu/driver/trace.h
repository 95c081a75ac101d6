// The trace: one line of JSON for each dispatch.
#pragma once

#include "driver/code_object.h"
#include "driver/hsa_abi.h"
#include "isa/work.h"

namespace vgpu {

struct Outcome {
  bool executed = false;
  isa::Work work;
  std::string error;
};

void trace(const Device& device, const KernelSymbol& kernel, const hsa::Dispatch& packet,
           const Outcome& outcome);

}  // namespace vgpu
