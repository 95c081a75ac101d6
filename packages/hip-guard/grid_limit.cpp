#include "grid_limit.h"

#include <algorithm>
#include <atomic>
#include <cstdio>

int device_of(hipStream_t stream) {
    if (stream && stream != hipStreamLegacy && stream != hipStreamPerThread)
        return runtime.hipGetStreamDeviceId_fn(stream);
    int current;
    return runtime.hipGetDevice_fn(&current) ? -1 : current;
}

bool wraps_around(dim3 groups, hipStream_t stream) {
    constexpr unsigned most = 1 << 16;
    const unsigned asked = std::max(groups.y, groups.z);
    if (asked <= most) return false;
    const int device = device_of(stream);
    int generation;
    if (device < 0 || runtime.hipDeviceGetAttribute_fn(&generation, hipDeviceAttributeComputeCapabilityMajor, device) ||
        generation != 12)
        return false;
    static std::atomic<unsigned> last_said;
    if (last_said.exchange(asked) != asked)
        std::fprintf(stderr,
                     "HIP error: a launch has %u workgroups in y or z, and GPU %d can count only %u.\n"
                     "Fix: split the work; for a product of matrices, into fewer columns or smaller batches\n",
                     asked, device, most);
    return true;
}
