// What the host and the kernel that rescales agree on.
#pragma once

#include <cstdint>

namespace rocsolver::mended {

struct Tridiagonals {
    int n;
    void *d, *e;
    int64_t d_stride, e_stride;
    int *info;
    int *blocks; // STEDCJ's, or null
};

const void *rescale_kernel(bool single);

} // namespace rocsolver::mended
