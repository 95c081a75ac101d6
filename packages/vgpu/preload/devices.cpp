// Interposers for what programs do with an open device: ioctl, mmap and libdrm's calls.

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cstdarg>

#include "driver/clock.h"
#include "driver/driver.h"
#include "preload/next.h"
#include "preload/paths.h"

using namespace vgpu;

// The render node's request for a buffer's mmap offset, which takes the place of its id.
constexpr unsigned long kGemMmap = _IOWR('d', 0x41, uint64_t);

INTERPOSER int ioctl(int fd, unsigned long request, ...) noexcept {
  va_list rest;
  va_start(rest, request);
  void* argument = va_arg(rest, void*);
  va_end(rest);
  if (uint32_t(request) == kGemMmap && device_of_render_node(fd)) {
    uint64_t& slot = *static_cast<uint64_t*>(argument);
    slot = Buffers::handle_of(slot);
    return 0;
  }
  if (_IOC_TYPE(request) != kfd::kIoctlType || !is_kfd(fd))
    return NEXT(ioctl)(fd, request, argument);
  const int error = Driver::of_this_process().ioctl(_IOC_NR(request), argument);
  if (error) errno = error;
  return error ? -1 : 0;
}

INTERPOSER void* mmap(void* address, size_t bytes, int protection, int flags, int fd,
                      off_t offset) noexcept {
  if ((flags & (MAP_SHARED | MAP_ANONYMOUS)) == MAP_SHARED &&
      (is_kfd(fd) || device_of_render_node(fd)))
    return Driver::of_this_process().map(address, bytes, protection, flags, offset);
  // Not NEXT: allocators call this while they start, and dlsym may allocate.
  return reinterpret_cast<void*>(
      syscall(SYS_mmap, address, bytes, long{protection}, long{flags}, long{fd}, offset));
}

INTERPOSER int munmap(void* address, size_t bytes) noexcept {
  // First, or another thread could have the address again.
  if (SharedRanges::in_use)
    Driver::of_this_process().shared_ranges().forget(reinterpret_cast<uint64_t>(address), bytes);
  return syscall(SYS_munmap, address, bytes);
}

INTERPOSER void* mmap64(void* address, size_t bytes, int protection, int flags, int fd,
                        off64_t offset) noexcept {
  return mmap(address, bytes, protection, flags, fd, offset);
}

namespace {

// libdrm's amdgpu_device, which is opaque to its callers.
struct DrmDevice {
  const Device& device;
  int fd;
};

// The start of libdrm's amdgpu_gpu_info; the runtime reads no further.
struct GpuInfo {
  uint32_t asic_id, revision, external_revision, family;
  uint64_t flags, engine_khz, memory_khz;
  uint32_t shader_layout[8], counter_khz;
};

constexpr uint64_t kIntegrated = 1;

// libdrm's amdgpu_bo, likewise opaque.
struct DrmBuffer {
  const Device& device;
  uint64_t handle;
  Allocation buffer;
};

struct Imported {
  DrmBuffer* buffer;
  uint64_t size;
};

constexpr unsigned kGemHandle = 1, kFileHandle = 2, kMap = 1, kUnmap = 2;

}  // namespace

INTERPOSER int drmOpenRender(int minor) {
  const int fd = open(("/dev/dri/renderD" + std::to_string(minor)).c_str(), O_RDWR | O_CLOEXEC);
  return fd < 0 ? -errno : fd;
}

INTERPOSER int drmClose(int fd) { return close(fd); }

INTERPOSER int amdgpu_device_initialize(int fd, uint32_t* major, uint32_t* minor,
                                        DrmDevice** handle) {
  const Device* device = device_of_render_node(fd);
  if (!device) return -ENODEV;
  const int own_fd = fcntl(fd, F_DUPFD_CLOEXEC, 0);
  if (own_fd < 0) return -errno;
  *major = 3;
  *minor = 57;
  *handle = new DrmDevice{*device, own_fd};
  return 0;
}

INTERPOSER int amdgpu_device_deinitialize(DrmDevice* handle) {
  if (handle) close(handle->fd);
  delete handle;
  return 0;
}

INTERPOSER int amdgpu_device_get_fd(DrmDevice* handle) { return handle->fd; }

INTERPOSER const char* amdgpu_get_marketing_name(DrmDevice* handle) {
  return handle->device.name.c_str();
}

INTERPOSER int amdgpu_query_gpu_info(DrmDevice* handle, GpuInfo* info) {
  *info = {};
  info->family = handle->device.family;
  info->flags = handle->device.integrated ? kIntegrated : 0;
  info->counter_khz = kGpuTicksPerSecond / 1000;
  return 0;
}

INTERPOSER int amdgpu_bo_import(DrmDevice* into, unsigned kind, uint32_t fd, Imported* result) {
  Driver& driver = Driver::of_this_process();
  const uint64_t handle = kind == kFileHandle ? driver.exported_as(fd) : 0;
  const auto buffer = driver.buffers().find(handle);
  if (!buffer) return -EINVAL;
  *result = {new DrmBuffer{into->device, handle, *buffer}, buffer->size};
  return 0;
}

INTERPOSER int amdgpu_bo_export(DrmBuffer* imported, unsigned kind, uint32_t* id) {
  *id = Buffers::id_of(imported->handle);
  return kind == kGemHandle ? 0 : -EINVAL;
}

INTERPOSER int amdgpu_bo_free(DrmBuffer* imported) {
  delete imported;
  return 0;
}

INTERPOSER int amdgpu_bo_va_op(DrmBuffer* imported, uint64_t offset, uint64_t size,
                               uint64_t address, uint64_t /*permissions*/, uint32_t operation) {
  Buffers& buffers = Driver::of_this_process().buffers();
  if (operation == kUnmap) return -buffers.unmap(imported->device, address);
  if (operation != kMap) return -EINVAL;
  return -buffers.map(imported->buffer, imported->device, address, offset, size);
}
