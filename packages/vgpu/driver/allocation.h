// A range of GPU addresses, and where its bytes are.
#pragma once

#include <cstdint>
#include <memory>

#include "driver/settings.h"

namespace vgpu {

struct Allocation {
  uint64_t address = 0, size = 0;
  uint8_t* host = nullptr;
  const Device* vram_of = nullptr;
  std::shared_ptr<void> pages = nullptr;  // unless the runtime unmaps them itself

  bool holds(uint64_t first, uint64_t bytes) const {
    return first - address < size && bytes <= size - (first - address);
  }
};

}  // namespace vgpu
