// Memory that has no address until the runtime maps it, at any place and any number of times.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>

#include "driver/allocation.h"

namespace vgpu {

// Methods that return an int return 0 or an errno.
class Buffers {
 public:
  // A handle is also the offset for mmap, and no address has this bit.
  static uint64_t handle_of(uint32_t id) { return kHandleBit | uint64_t{id} << kPageBits; }
  static uint32_t id_of(uint64_t handle) { return handle >> kPageBits; }

  int create(uint64_t size, const Device* vram_of, uint64_t& handle);
  std::optional<Allocation> find(uint64_t handle) const;
  // Its pages last until its last mapping is gone.
  void forget(uint64_t handle);

  int map(const Allocation& buffer, const Device& device, uint64_t address, uint64_t offset,
          uint64_t size);
  int unmap(const Device& device, uint64_t address);
  void* map_for_host(uint64_t handle, void* address, size_t size, int protection) const;

  // The mapping with the first byte, joined to the next if the bytes run on into that.
  std::optional<Allocation> mapped_at(uint64_t address, uint64_t bytes) const;

 private:
  static constexpr uint64_t kHandleBit = 1ull << 62;
  static constexpr unsigned kPageBits = 12;

  struct Mapping {
    Allocation place;
    std::set<const Device*> devices;
  };

  mutable std::mutex mutex_;
  uint32_t last_id_ = 0;
  std::map<uint64_t, Allocation> buffers_;
  std::map<uint64_t, Mapping> mappings_;
};

}  // namespace vgpu
