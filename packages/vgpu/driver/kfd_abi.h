// The parts of the KFD ioctl interface, version 1.15, that the driver answers.
#pragma once

#include <cstdint>

namespace vgpu::kfd {

constexpr unsigned kIoctlType = 'K';

enum Request : unsigned {
  kGetVersion = 0x01,
  kCreateQueue = 0x02,
  kDestroyQueue = 0x03,
  kSetMemoryPolicy = 0x04,
  kGetClocks = 0x05,
  kUpdateQueue = 0x07,
  kCreateEvent = 0x08,
  kDestroyEvent = 0x09,
  kSetEvent = 0x0a,
  kResetEvent = 0x0b,
  kWaitEvents = 0x0c,
  kSetScratchAddress = 0x11,
  kGetTileConfig = 0x12,
  kSetTrapHandler = 0x13,
  kGetApertures = 0x14,
  kAcquireVm = 0x15,
  kAllocate = 0x16,
  kFree = 0x17,
  kMap = 0x18,
  kUnmap = 0x19,
  kSetCuMask = 0x1a,
  kSvm = 0x20,
  kSetXnackMode = 0x21,
  kAvailableMemory = 0x23,
  kExportBuffer = 0x24,
  kRuntimeEnable = 0x25,
};

struct Version {
  uint32_t major, minor;
};

constexpr uint32_t kAqlQueue = 2;

struct CreateQueue {
  uint64_t ring, write_index, read_index, doorbell_offset;
  uint32_t ring_bytes, gpu_id, type, percentage, priority, id;
};

struct Clocks {
  uint64_t gpu, cpu, system, system_frequency;
};

constexpr uint32_t kSignalEvent = 0, kDebugEvent = 5;
constexpr uint32_t kSignalEventLimit = 4096;

struct CreateEvent {
  uint64_t page_offset;
  uint32_t trigger_data, type, auto_reset, node, id, slot;
};

struct AwaitedEvent {
  uint64_t last_age;  // of signal events only
  uint64_t exception_data[3], extension;
  uint32_t id, padding;
};

constexpr uint32_t kWaitComplete = 0, kWaitTimedOut = 1, kWaitForever = 0xffffffff;

struct WaitEvents {
  AwaitedEvent* events;
  uint32_t count, wait_for_all, timeout_ms, result;
};

struct Apertures {
  uint64_t lds_base, lds_limit, scratch_base, scratch_limit, gpuvm_base, gpuvm_limit;
  uint32_t gpu_id, padding;
};

struct GetApertures {
  Apertures* apertures;
  uint32_t count;
};

constexpr uint32_t kVram = 1 << 0, kUserPointer = 1 << 2;

struct Allocate {
  uint64_t address, size, handle;
  uint64_t offset;  // in: the host address of a user pointer; out: the offset for mmap
  uint32_t gpu_id, flags;
};

struct Map {
  uint64_t handle, gpu_ids;
  uint32_t count, done;
};

struct ExportBuffer {
  uint64_t handle;
  uint32_t flags, fd;
};

enum SvmOperation : uint32_t { kSetAttributes, kGetAttributes };
enum SvmType : uint32_t {
  kPreferredPlace,
  kPrefetchPlace,
  kAccess,
  kAccessInPlace,
  kNoAccess,
  kSetFlags,
  kClearFlags,
  kGranularity,
};
constexpr uint32_t kHost = 0, kNowhere = 0xffffffff;  // any other place is a GPU's id
constexpr uint32_t kDefaultSvmFlags = 0b11;           // the host has access, and it is coherent

struct SvmAttribute {
  uint32_t type, value;
};

// Its attributes follow it.
struct Svm {
  uint64_t address, size;
  uint32_t operation, count;
};

struct TileConfig {
  uint32_t *modes, *macro_modes;
  uint32_t mode_count, macro_mode_count;
};

struct AcquireVm {
  uint32_t drm_fd, gpu_id;
};

struct AvailableMemory {
  uint64_t bytes;
  uint32_t gpu_id;
};

}  // namespace vgpu::kfd
