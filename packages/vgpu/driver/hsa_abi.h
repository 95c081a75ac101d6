// What the runtime and the GPU share in memory: AQL packets, signals and kernel descriptors.
#pragma once

#include <cstdint>

namespace vgpu::hsa {

struct Signal {
  int64_t kind, value;
  uint64_t* mailbox;
  uint32_t event_id, reserved;
  uint64_t start_ticks, end_ticks;
};

enum PacketType : uint8_t {
  kVendor = 0,
  kInvalid = 1,
  kDispatch = 2,
  kBarrierAnd = 3,
  kBarrierOr = 5,
};

enum VendorFormat : uint8_t { kPm4 = 1, kBarrierValue = 2 };

struct Dispatch {
  uint16_t header, dimensions;
  uint16_t workgroup[3], reserved;
  uint32_t grid[3];  // in work-items
  uint32_t private_bytes, lds_bytes;
  uint64_t kernel_object, arguments;
};

struct Barrier {
  uint64_t header;
  Signal* dependencies[5];
};

enum Condition : uint32_t { kEqual, kNotEqual, kLess, kGreaterOrEqual };

struct BarrierValue {
  uint16_t header;
  VendorFormat format;
  Signal* signal;
  int64_t value, mask;
  Condition condition;
};

struct Packet {
  union {
    uint16_t header;  // the type is its low byte
    Dispatch dispatch;
    Barrier barrier;
    BarrierValue vendor;
    uint8_t body[56];
  };
  Signal* completion;
};
static_assert(sizeof(Packet) == 64);

// Where the read index lies in the runtime's amd_queue_t.
constexpr uint64_t kReadIndexOffset = 128;

struct KernelDescriptor {
  uint32_t lds_bytes, private_bytes, argument_bytes, reserved0;
  int64_t entry_offset;
  uint32_t reserved1[5];
  uint32_t rsrc3, rsrc1, rsrc2;
  uint16_t properties, argument_preload;
  uint32_t reserved2;
};
static_assert(sizeof(KernelDescriptor) == 64);

constexpr uint32_t field(uint32_t word, unsigned first, unsigned width) {
  return word >> first & ((1u << width) - 1);
}

}  // namespace vgpu::hsa
