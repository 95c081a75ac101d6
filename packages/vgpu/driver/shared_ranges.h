// Shared virtual memory: ranges of the process's own memory that GPUs may use, and their hints.
#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <mutex>
#include <optional>

#include "driver/allocation.h"
#include "driver/kfd_abi.h"

namespace vgpu {

// Nothing migrates, since the GPUs' memory is the host's anyway.
class SharedRanges {
 public:
  // Returns 0 or an errno.
  int ioctl(kfd::Svm& request);
  // The process has unmapped these bytes.
  void forget(uint64_t address, uint64_t bytes);
  // All that some GPU may use around an address.
  std::optional<Allocation> reachable_at(uint64_t address) const;

  // Whether there has been one. Asked by every munmap, before there may be a driver.
  static inline std::atomic<bool> in_use{false};

 private:
  struct Range {
    uint64_t end = 0;
    uint32_t preferred = kfd::kNowhere, prefetched = kfd::kNowhere;
    uint32_t flags = kfd::kDefaultSvmFlags, granularity = 9;
    std::map<uint32_t, uint32_t> access;  // by GPU; absent if it has none

    void set(kfd::SvmAttribute attribute);
  };
  using Ranges = std::map<uint64_t, Range>;

  // Returns the first range that starts at the address or later.
  Ranges::iterator split_at(uint64_t address);
  static void get(kfd::SvmAttribute& attribute, Ranges::iterator first, Ranges::iterator last);

  mutable std::mutex mutex_;
  Ranges ranges_;
};

}  // namespace vgpu
