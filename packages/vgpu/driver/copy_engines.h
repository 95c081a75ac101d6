// The faults of copy engines. This driver has none, so the runtime falls back on kernels, and the
// faults strike those copies that a card would have given to an engine.
#pragma once

#include "driver/memory.h"

namespace vgpu {

struct Copy {
  uint64_t from, to, bytes;
};

// For HIP's copy kernel: whether this fault strikes a copy to or from the host.
bool strikes_host_copy(const char* fault, MemoryView& memory, const Copy& copy);

// For ROCR's, which also uploads code objects on any card: the same for a copy between GPUs.
bool strikes_peer_copy(const char* fault, MemoryView& memory, const Copy& copy);

// Not a flipped bit, which the copy back would mend.
inline void spoil(MemoryView& memory, const Copy& copy) { ++*memory.at(copy.to, 1); }

}  // namespace vgpu
