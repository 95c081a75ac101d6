#include "driver/runtime_kernels.h"

#include <algorithm>
#include <cstddef>

#include "driver/copy_engines.h"

namespace vgpu {
namespace {

void copy(MemoryView& memory, uint64_t to, uint64_t from, uint64_t bytes) {
  if (bytes) memmove(memory.at(to, bytes), memory.at(from, bytes), bytes);
}

void fill(MemoryView& memory, uint64_t first, uint64_t end, uint64_t pattern, uint64_t period) {
  const uint64_t bytes = end - first;
  if (!bytes || !period) return;
  uint8_t* to = memory.at(first, bytes);
  memcpy(to, memory.at(pattern, period), std::min(period, bytes));
  for (uint64_t done = period; done < bytes; done *= 2)
    memcpy(to + done, to, std::min(done, bytes - done));
}

// ROCR cuts a copy into consecutive phases, and passes each boundary as a pair of addresses.
template <unsigned Phases>
bool rocr_copy(MemoryView& memory, const hsa::Dispatch& packet) {
  struct Arguments {
    struct {
      uint64_t from, to;
    } boundaries[Phases + 1];
    uint32_t work_items;
  };
  const auto arguments = memory.read<Arguments>(packet.arguments);
  if (arguments.work_items != packet.grid[0]) return false;
  const auto first = arguments.boundaries[0], end = arguments.boundaries[Phases];
  const Copy whole{first.from, first.to, end.to - first.to};
  copy(memory, whole.to, whole.from, whole.bytes);
  if (strikes_peer_copy("peer-engine-corrupt", memory, whole)) spoil(memory, whole);
  return true;
}

bool rocr_fill(MemoryView& memory, const hsa::Dispatch& packet) {
  struct Arguments {
    uint64_t first, middle, end;
    uint32_t value, work_items;
  };
  const auto arguments = memory.read<Arguments>(packet.arguments);
  if (arguments.work_items != packet.grid[0]) return false;
  fill(memory, arguments.first, arguments.end, packet.arguments + offsetof(Arguments, value), 4);
  return true;
}

}  // namespace

bool run_rocr_kernel(MemoryView& memory, const hsa::Dispatch& packet) {
  // They have a 256-byte header, in which only the register counts differ.
  const auto header = memory.read<hsa::KernelDescriptor>(packet.kernel_object);
  if (header.entry_offset != 256) return false;
  const unsigned vgpr_blocks = hsa::field(header.rsrc1, 0, 6);
  const unsigned sgpr_blocks = hsa::field(header.rsrc1, 6, 4);
  if (vgpr_blocks == 2 && sgpr_blocks == 3) return rocr_copy<4>(memory, packet);
  if (vgpr_blocks == 2 && sgpr_blocks == 2) return rocr_copy<2>(memory, packet);
  if (vgpr_blocks == 1 && sgpr_blocks == 2) return rocr_fill(memory, packet);
  return false;
}

void imitate_hip_kernel(MemoryView& memory, const std::string& name, const hsa::Dispatch& packet) {
  if (name == kHipCopy) {
    const auto arguments = memory.read<Copy>(packet.arguments);
    copy(memory, arguments.to, arguments.from, arguments.bytes);
  } else if (name == "__amd_rocclr_fillBufferAligned") {
    struct Arguments {
      uint64_t first, pattern;
      uint32_t elements, element_bytes;
      uint64_t end;
    };
    const auto arguments = memory.read<Arguments>(packet.arguments);
    fill(memory, arguments.first, arguments.end, arguments.pattern,
         uint64_t{arguments.elements} * arguments.element_bytes);
  }
}

}  // namespace vgpu
