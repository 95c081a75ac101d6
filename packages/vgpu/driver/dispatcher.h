// What a queue does with a dispatch packet: check the kernel's target, run it, trace it.
#pragma once

#include <atomic>
#include <unordered_map>

#include "driver/code_object.h"
#include "driver/events.h"
#include "driver/hsa_abi.h"
#include "isa/program.h"

namespace vgpu {

class Dispatcher {
 public:
  Dispatcher(const Device& device, bool xnack, const Memory& memory, Events& events,
             uint64_t queue_address, const std::atomic<bool>& cancelled)
      : device_(device),
        xnack_(xnack),
        memory_(memory),
        events_(events),
        queue_address_(queue_address),
        cancelled_(cancelled) {}

  // False if the dispatch is never to complete.
  bool run(const hsa::Dispatch& packet, uint64_t index);

  // New code may lie where old code was: every queue drops what it has decoded.
  static void forget_code();

 private:
  struct Kernel {
    Kernel(const KernelSymbol& symbol, const Device& device) : symbol(symbol), program(device) {}

    KernelSymbol symbol;
    isa::Program program;
  };

  void check_target(const KernelSymbol& symbol) const;
  Kernel* find_kernel(MemoryView& memory, uint64_t descriptor);

  const Device& device_;
  const bool xnack_;
  const Memory& memory_;
  Events& events_;
  const uint64_t queue_address_;
  const std::atomic<bool>& cancelled_;
  std::unordered_map<uint64_t, Kernel> kernels_;
  uint64_t kernels_epoch_ = 0;
};

}  // namespace vgpu
