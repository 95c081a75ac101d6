#include "driver/driver.h"

#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "driver/clock.h"

namespace vgpu {
namespace {

constexpr uint32_t kQueueLimit = 1024;  // the doorbells in one mapping

// What the file of an exported buffer holds. No other process can import it.
struct Export {
  int64_t process;
  uint64_t handle;
};

template <class T>
T& as(void* argument) {
  return *static_cast<T*>(argument);
}

int get_apertures(kfd::GetApertures& request) {
  const auto& devices = settings().devices;
  const size_t room = std::min<size_t>(request.count, devices.size());
  for (size_t i = 0; i < room; ++i)
    request.apertures[i] = {
        kLdsAperture, kLdsAperture + UINT32_MAX, kScratchAperture,  kScratchAperture + UINT32_MAX,
        1 << 16,      (1ull << 47) - 1,          devices[i].gpu_id, 0};
  request.count = request.count ? room : devices.size();
  return 0;
}

// There are no images, but on gfx8 the runtime checks these tables as it starts.
int get_tile_config(kfd::TileConfig& request) {
  constexpr uint32_t kModes = 32, kMacroModes = 16, kLinearAligned = 1 << 2;
  request.mode_count = std::min(request.mode_count, kModes);
  request.macro_mode_count = std::min(request.macro_mode_count, kMacroModes);
  std::fill_n(request.modes, request.mode_count, kLinearAligned);
  std::fill_n(request.macro_modes, request.macro_mode_count, 0);
  return 0;
}

}  // namespace

Driver& Driver::of_this_process() {
  static Driver* driver = [] {
    pthread_atfork(nullptr, nullptr, [] { driver = new Driver; });
    return new Driver;
  }();
  return *driver;
}

int Driver::ioctl(unsigned request, void* argument) {
  switch (request) {
    case kfd::kGetVersion:
      as<kfd::Version>(argument) = {1, 15};
      return 0;
    case kfd::kGetClocks:
      as<kfd::Clocks>(argument) = {gpu_ticks(), nanoseconds(), nanoseconds(),
                                   kNanosecondsPerSecond};
      return 0;
    case kfd::kGetApertures:
      return get_apertures(as<kfd::GetApertures>(argument));
    case kfd::kGetTileConfig:
      return get_tile_config(as<kfd::TileConfig>(argument));
    case kfd::kAcquireVm:
      return acquire_vm(as<kfd::AcquireVm>(argument));
    case kfd::kSetXnackMode:
      return set_xnack_mode(as<int32_t>(argument));

    case kfd::kCreateQueue:
      return create_queue(as<kfd::CreateQueue>(argument));
    case kfd::kDestroyQueue:
      return destroy_queue(as<uint32_t>(argument));

    case kfd::kCreateEvent:
      return events_.create(as<kfd::CreateEvent>(argument));
    case kfd::kDestroyEvent:
      return events_.destroy(as<uint32_t>(argument));
    case kfd::kSetEvent:
      return events_.set(as<uint32_t>(argument));
    case kfd::kResetEvent:
      return events_.reset(as<uint32_t>(argument));
    case kfd::kWaitEvents:
      return events_.wait(as<kfd::WaitEvents>(argument));

    case kfd::kAllocate:
      return memory_.allocate(as<kfd::Allocate>(argument));
    case kfd::kFree:
      return memory_.free(as<uint64_t>(argument));
    case kfd::kSvm:
      return shared_ranges().ioctl(as<kfd::Svm>(argument));
    case kfd::kExportBuffer:
      return export_buffer(as<kfd::ExportBuffer>(argument));
    case kfd::kMap:
    case kfd::kUnmap:
      // Every GPU sees every allocation.
      as<kfd::Map>(argument).done = as<kfd::Map>(argument).count;
      return 0;
    case kfd::kAvailableMemory: {
      auto& query = as<kfd::AvailableMemory>(argument);
      const Device* device = settings().device(query.gpu_id);
      if (!device) return EINVAL;
      query.bytes = memory_.available(*device);
      return 0;
    }

    // Caches, priorities and traps: a virtual GPU has nothing to set up.
    case kfd::kSetMemoryPolicy:
    case kfd::kUpdateQueue:
    case kfd::kSetScratchAddress:
    case kfd::kSetTrapHandler:
    case kfd::kSetCuMask:
    case kfd::kRuntimeEnable:
      return 0;
  }
  return EINVAL;
}

int Driver::export_buffer(kfd::ExportBuffer& request) {
  if (!buffers().find(request.handle)) return EINVAL;
  const Export content{getpid(), request.handle};
  const int fd = memfd_create("dmabuf", MFD_CLOEXEC);
  if (fd < 0) return errno;
  if (write(fd, &content, sizeof content) != sizeof content) return close(fd), ENOMEM;
  request.fd = fd;
  return 0;
}

uint64_t Driver::exported_as(int fd) const {
  Export content;
  const bool whole = pread(fd, &content, sizeof content, 0) == sizeof content;
  return whole && content.process == getpid() ? content.handle : 0;
}

void* Driver::map(void* address, size_t bytes, int protection, int flags, uint64_t offset) {
  if (buffers().find(offset)) return buffers().map_for_host(offset, address, bytes, protection);
  // An allocation has its pages already. They stay writable even where the runtime asks for
  // PROT_NONE, because the GPU is a thread of this process.
  if (memory_.find(reinterpret_cast<uint64_t>(address))) return address;
  // Doorbells or registers, which nothing reads.
  return mmap(address, bytes, PROT_READ | PROT_WRITE,
              MAP_PRIVATE | MAP_ANONYMOUS | (flags & MAP_FIXED), -1, 0);
}

// A process has one address space on each GPU, so a second runtime in it cannot start.
int Driver::acquire_vm(const kfd::AcquireVm& request) {
  std::lock_guard lock(queues_mutex_);
  const uint32_t owner = drm_fd_of_gpu_.try_emplace(request.gpu_id, request.drm_fd).first->second;
  return owner == request.drm_fd ? 0 : EBUSY;
}

// The mode belongs to the process, so every GPU must be able to follow it.
int Driver::set_xnack_mode(int32_t& mode) {
  std::lock_guard lock(queues_mutex_);
  if (mode < 0) {  // only asks
    mode = xnack_;
    return 0;
  }
  if (!queues_.empty()) return EBUSY;
  for (const Device& device : settings().devices)
    if (mode && device.generation() >= 9 && !device.can_replay) return EPERM;
  xnack_ = mode;
  return 0;
}

int Driver::create_queue(kfd::CreateQueue& request) {
  const Device* device = settings().device(request.gpu_id);
  if (!device || request.type != kfd::kAqlQueue || request.ring_bytes < sizeof(hsa::Packet))
    return EINVAL;
  std::lock_guard lock(queues_mutex_);
  uint32_t id = 0;
  while (queues_.count(id)) ++id;
  if (id >= kQueueLimit) return ENOMEM;
  queues_[id] = std::make_unique<Queue>(*device, xnack_, request, memory_, events_);
  request.id = id;
  request.doorbell_offset = id * sizeof(uint64_t);
  return 0;
}

int Driver::destroy_queue(uint32_t id) {
  std::lock_guard lock(queues_mutex_);
  return queues_.erase(id) ? 0 : EINVAL;
}

}  // namespace vgpu
