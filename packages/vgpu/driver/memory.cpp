#include "driver/memory.h"

#include <sys/mman.h>

#include <cerrno>
#include <cinttypes>
#include <cstdlib>

#include "driver/stop.h"

namespace vgpu {

int Memory::allocate(kfd::Allocate& request) {
  const Device* device = settings().device(request.gpu_id);
  if (!device || !request.size) return EINVAL;
  Allocation allocation{request.address, request.size};
  if (request.flags & kfd::kVram) {
    if (request.size > available(*device)) return ENOMEM;
    allocation.vram_of = device;
  }
  const int error = request.address
                        ? place(request, allocation)
                        : buffers.create(request.size, allocation.vram_of, request.handle);
  if (error) return error;
  request.offset = request.handle;
  std::lock_guard lock(mutex_);
  vram_used_[allocation.vram_of] += allocation.size;
  return 0;
}

int Memory::place(kfd::Allocate& request, Allocation allocation) {
  if (request.flags & kfd::kUserPointer) {
    // Pinned host memory has a GPU address of its own.
    allocation.host = reinterpret_cast<uint8_t*>(request.offset);
  } else {
    // The runtime has reserved this range in the process, so the bytes can live right there.
    void* pages =
        mmap(reinterpret_cast<void*>(request.address), request.size, PROT_READ | PROT_WRITE,
             MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED | MAP_NORESERVE, -1, 0);
    if (pages == MAP_FAILED) return ENOMEM;
    allocation.host = static_cast<uint8_t*>(pages);
  }
  request.handle = request.address;

  std::lock_guard lock(mutex_);
  allocations_[allocation.address] = allocation;
  return 0;
}

int Memory::free(uint64_t handle) {
  std::lock_guard lock(mutex_);
  if (const auto buffer = buffers.find(handle)) {
    vram_used_[buffer->vram_of] -= buffer->size;
    buffers.forget(handle);
    return 0;
  }
  const auto found = allocations_.find(handle);
  if (found == allocations_.end()) return EINVAL;
  // The runtime unmaps the pages itself.
  vram_used_[found->second.vram_of] -= found->second.size;
  allocations_.erase(found);
  return 0;
}

uint64_t Memory::available(const Device& device) const {
  if (device.has_fault("memory-full")) return 0;
  std::lock_guard lock(mutex_);
  const auto found = vram_used_.find(&device);
  const uint64_t used = found == vram_used_.end() ? 0 : found->second;
  return used < device.vram_bytes ? device.vram_bytes - used : 0;
}

std::optional<Allocation> Memory::find(uint64_t address, uint64_t bytes) const {
  std::lock_guard lock(mutex_);
  auto after = allocations_.upper_bound(address);
  if (after != allocations_.begin() && (--after)->second.holds(address, 1)) return after->second;
  const auto mapped = buffers.mapped_at(address, bytes);
  return mapped ? mapped : shared_ranges.reachable_at(address);
}

// Traffic between two cards goes astray: reads give zeros, and writes never arrive.
uint8_t* MemoryView::decoy_for(const Allocation& allocation) {
  auto& decoy = decoys_[allocation.address];
  // Unlike a vector, calloc touches no page of a large block.
  if (!decoy) decoy = std::shared_ptr<void>(calloc(allocation.size, 1), std::free);
  if (!decoy) throw Fault("the host has no memory left");
  return static_cast<uint8_t*>(decoy.get());
}

const Allocation& MemoryView::look_up(uint64_t address, uint64_t bytes) {
  auto found = memory_.find(address, bytes);
  if (!found || !found->holds(address, bytes))
    throw Fault(
        format("%" PRIu64 " bytes at 0x%" PRIx64 " are outside every allocation", bytes, address));
  const Device* owner = found->vram_of;
  if (owner && owner != &device_ &&
      (owner->has_fault("peer-copy") || device_.has_fault("peer-copy")))
    found->host = decoy_for(*found);
  return recent_[misses_++ % kRecent] = *found;
}

}  // namespace vgpu
