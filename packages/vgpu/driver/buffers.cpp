#include "driver/buffers.h"

#include <sys/mman.h>

#include <cerrno>

namespace vgpu {
namespace {

// Shared pages, since only those can be at two addresses.
std::optional<Allocation> new_pages(uint64_t size) {
  void* pages = mmap(nullptr, size, PROT_READ | PROT_WRITE,
                     MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (pages == MAP_FAILED) return std::nullopt;
  return Allocation{0, size, static_cast<uint8_t*>(pages), nullptr,
                    {pages, [size](void* unused) { munmap(unused, size); }}};
}

bool show_at(void* address, uint8_t* pages, size_t size) {
  return mremap(pages, 0, size, MREMAP_MAYMOVE | MREMAP_FIXED, address) != MAP_FAILED;
}

std::optional<Allocation> joined(const Allocation& first, const Allocation& second) {
  auto both = new_pages(first.size + second.size);
  if (!both || !show_at(both->host, first.host, first.size) ||
      !show_at(both->host + first.size, second.host, second.size))
    return std::nullopt;
  both->address = first.address;
  both->vram_of = first.vram_of;
  return both;
}

}  // namespace

int Buffers::create(uint64_t size, const Device* vram_of, uint64_t& handle) {
  auto buffer = new_pages(size);
  if (!buffer) return ENOMEM;
  buffer->vram_of = vram_of;
  std::lock_guard lock(mutex_);
  buffers_[handle = handle_of(++last_id_)] = *buffer;
  return 0;
}

std::optional<Allocation> Buffers::find(uint64_t handle) const {
  std::lock_guard lock(mutex_);
  const auto found = buffers_.find(handle);
  return found == buffers_.end() ? std::nullopt : std::optional(found->second);
}

void Buffers::forget(uint64_t handle) {
  std::lock_guard lock(mutex_);
  buffers_.erase(handle);
}

int Buffers::map(const Allocation& buffer, const Device& device, uint64_t address, uint64_t offset,
                 uint64_t size) {
  if (!buffer.holds(offset, size)) return EINVAL;
  const Allocation place{address, size, buffer.host + offset, buffer.vram_of, buffer.pages};
  std::lock_guard lock(mutex_);
  Mapping& mapping = mappings_.try_emplace(address, Mapping{place, {}}).first->second;
  return mapping.place.host == place.host && mapping.devices.insert(&device).second ? 0 : EINVAL;
}

int Buffers::unmap(const Device& device, uint64_t address) {
  std::lock_guard lock(mutex_);
  const auto found = mappings_.find(address);
  if (found == mappings_.end() || !found->second.devices.erase(&device)) return ENOENT;
  if (found->second.devices.empty()) mappings_.erase(found);
  return 0;
}

void* Buffers::map_for_host(uint64_t handle, void* address, size_t size, int protection) const {
  const auto buffer = find(handle);
  if (!buffer || !address || size > buffer->size) return errno = EINVAL, MAP_FAILED;
  const bool shown = show_at(address, buffer->host, size) && !mprotect(address, size, protection);
  return shown ? address : MAP_FAILED;
}

std::optional<Allocation> Buffers::mapped_at(uint64_t address, uint64_t bytes) const {
  std::lock_guard lock(mutex_);
  const auto next = mappings_.upper_bound(address);
  if (next == mappings_.begin()) return std::nullopt;
  const Allocation& place = std::prev(next)->second.place;
  if (!place.holds(address, 1)) return std::nullopt;
  const bool adjoins = next != mappings_.end() && next->first == place.address + place.size;
  return adjoins && !place.holds(address, bytes) ? joined(place, next->second.place) : place;
}

}  // namespace vgpu
