// The clocks that the runtime compares to turn GPU timestamps into time.
#pragma once

#include <time.h>

#include <cstdint>

namespace vgpu {

constexpr uint64_t kNanosecondsPerSecond = 1'000'000'000;
constexpr uint64_t kGpuTicksPerSecond = 100'000'000;

inline uint64_t nanoseconds() {
  timespec now;
  clock_gettime(CLOCK_BOOTTIME, &now);
  return now.tv_sec * kNanosecondsPerSecond + now.tv_nsec;
}

inline uint64_t gpu_ticks() { return nanoseconds() / (kNanosecondsPerSecond / kGpuTicksPerSecond); }

}  // namespace vgpu
