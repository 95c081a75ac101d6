// The GPUs' address space: which addresses are allocated, and where their bytes are.
#pragma once

#include <cstdint>
#include <cstring>
#include <map>
#include <memory>
#include <mutex>
#include <optional>

#include "driver/buffers.h"
#include "driver/kfd_abi.h"
#include "driver/shared_ranges.h"

namespace vgpu {

// Flat addresses in these 4 GiB windows mean LDS and scratch.
constexpr uint64_t kLdsAperture = 1ull << 48, kScratchAperture = 2ull << 48;

class Memory {
 public:
  // These two return 0 or an errno.
  int allocate(kfd::Allocate& request);
  int free(uint64_t handle);

  uint64_t available(const Device& device) const;
  std::optional<Allocation> find(uint64_t address, uint64_t bytes = 1) const;

  Buffers buffers;
  SharedRanges shared_ranges;

 private:
  // At the address that the request names.
  int place(kfd::Allocate& request, Allocation allocation);

  mutable std::mutex mutex_;
  std::map<uint64_t, Allocation> allocations_;
  std::map<const Device*, uint64_t> vram_used_;
};

// One thread's access to memory for a dispatch. It remembers recent allocations, so it must not
// outlive that dispatch.
class MemoryView {
 public:
  MemoryView(const Memory& memory, const Device& device) : memory_(memory), device_(device) {}

  // The wrong-result fault: the next value that the kernel stores is to be wrong.
  bool spoils_next_store = false;

  // Throws a Fault unless one allocation holds all the bytes.
  uint8_t* at(uint64_t address, uint64_t bytes) {
    const Allocation& allocation = holder(address, bytes);
    return allocation.host + (address - allocation.address);
  }

  template <class T>
  T read(uint64_t address) {
    T value;
    memcpy(&value, at(address, sizeof value), sizeof value);
    return value;
  }

  const Allocation& holder(uint64_t address, uint64_t bytes) {
    for (const Allocation& allocation : recent_)
      if (allocation.holds(address, bytes)) return allocation;
    return look_up(address, bytes);
  }

 private:
  static constexpr unsigned kRecent = 8;
  const Allocation& look_up(uint64_t address, uint64_t bytes);
  uint8_t* decoy_for(const Allocation& allocation);

  const Memory& memory_;
  const Device& device_;
  std::map<uint64_t, std::shared_ptr<void>> decoys_;
  Allocation recent_[kRecent];
  unsigned misses_ = 0;
};

}  // namespace vgpu
