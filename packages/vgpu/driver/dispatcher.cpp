#include "driver/dispatcher.h"

#include <cinttypes>

#include "driver/copy_engines.h"
#include "driver/runtime_kernels.h"
#include "driver/stop.h"
#include "driver/trace.h"
#include "isa/grid.h"

namespace vgpu {
namespace {

std::atomic<uint64_t> code_epoch{0};

}  // namespace

void Dispatcher::forget_code() { ++code_epoch; }

Dispatcher::Kernel* Dispatcher::find_kernel(MemoryView& memory, uint64_t descriptor) {
  if (const uint64_t epoch = code_epoch; epoch != kernels_epoch_) {
    kernels_.clear();
    kernels_epoch_ = epoch;
  }
  if (const auto known = kernels_.find(descriptor); known != kernels_.end()) return &known->second;
  const auto symbol = find_kernel_symbol(memory, descriptor);
  if (!symbol) return nullptr;
  return &kernels_.try_emplace(descriptor, *symbol, device_).first->second;
}

void Dispatcher::check_target(const KernelSymbol& symbol) const {
  const std::string gfx = settings().gfx_of(symbol.machine);
  if (symbol.machine != device_.machine) throw Fault("it is code for " + gfx);
  const auto check = [&](const char* feature, std::optional<bool> needed, bool is_on) {
    if (needed && *needed != is_on)
      throw Fault(format("it is code for %s:%s, and %s is %s", gfx.c_str(),
                         symbol.features().c_str(), feature, is_on ? "on" : "off"));
  };
  check("SRAMECC", symbol.sramecc, device_.sramecc);
  check("XNACK", symbol.xnack, xnack_);
}

bool Dispatcher::run(const hsa::Dispatch& packet, uint64_t index) {
  MemoryView memory(memory_, device_);
  Kernel* kernel = find_kernel(memory, packet.kernel_object);
  if (!kernel) {
    if (run_rocr_kernel(memory, packet)) return true;
    throw Fault(format("the kernel at 0x%" PRIx64 " is in no code object", packet.kernel_object));
  }

  const KernelSymbol& symbol = kernel->symbol;
  const bool crashes = device_.has_fault("crash");
  bool hangs = crashes || device_.has_fault("hang");
  memory.spoils_next_store = device_.has_fault("wrong-result") && !is_hip_kernel(symbol.name);
  Outcome outcome;
  try {
    check_target(symbol);
    const Copy copy = symbol.name == kHipCopy ? memory.read<Copy>(packet.arguments) : Copy{};
    hangs |= strikes_host_copy("copy-engine-hang", memory, copy);
    if (!settings().execute) {
      imitate_hip_kernel(memory, symbol.name, packet);
    } else if (!hangs) {
      outcome.work = isa::run_grid(
          {device_, packet, index, queue_address_, events_, cancelled_}, kernel->program, memory);
      outcome.executed = !cancelled_;
    }
    if (strikes_host_copy("copy-engine-corrupt", memory, copy)) spoil(memory, copy);
  } catch (const Fault& fault) {
    outcome.error = fault.what();
  }
  trace(device_, symbol, packet, outcome);
  if (!outcome.error.empty())
    throw Fault(format("GPU %u (%s) cannot run the kernel %s: %s", device_.index,
                       device_.gfx.c_str(), symbol.name.c_str(), outcome.error.c_str()));
  if (crashes) crash();
  return !hangs;
}

}  // namespace vgpu
