#include "driver/copy_engines.h"

#include <cstdlib>

namespace vgpu {
namespace {

bool strikes(const char* fault, MemoryView& memory, const Copy& copy, bool between_gpus) {
  const uint64_t largest_for_a_shader = between_gpus ? 1 << 20 : 16 << 10;
  if (copy.bytes <= largest_for_a_shader) return false;
  const Device* source = memory.holder(copy.from, 1).vram_of;
  const Device* destination = memory.holder(copy.to, 1).vram_of;
  if (source == destination || between_gpus != (source && destination)) return false;
  if (!(source && source->has_fault(fault)) && !(destination && destination->has_fault(fault)))
    return false;
  const char* engines = getenv("HSA_ENABLE_SDMA");
  return !engines || strcmp(engines, "0") != 0;
}

}  // namespace

bool strikes_host_copy(const char* fault, MemoryView& memory, const Copy& copy) {
  return strikes(fault, memory, copy, false);
}

bool strikes_peer_copy(const char* fault, MemoryView& memory, const Copy& copy) {
  return strikes(fault, memory, copy, true);
}

}  // namespace vgpu
