// Executing a dispatch: its workgroups are shared out among the host's cores.
#pragma once

#include <atomic>

#include "driver/events.h"
#include "driver/hsa_abi.h"
#include "isa/program.h"
#include "isa/work.h"

namespace vgpu::isa {

struct Launch {
  const Device& device;
  const hsa::Dispatch& packet;  // in its ring, where the kernel may read it
  uint64_t dispatch_id, queue_address;
  Events& events;
  const std::atomic<bool>& cancelled;
};

Work run_grid(const Launch& launch, Program& program, MemoryView& memory);

}  // namespace vgpu::isa
