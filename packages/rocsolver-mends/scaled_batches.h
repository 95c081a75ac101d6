// What the host and the kernels that rescale agree on.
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

// The workspace of SYEVJ's blocked method.
struct Sweeps {
    int n, parts; // A complex entry has two.
    void *matrices, *residuals, *thresholds;
    int *completed; // Their count, and then a flag for each
};

// A vector for each matrix.
struct Values {
    int n;
    void *start;
    int64_t stride;
};

struct Rescalers {
    const void *tridiagonals, *before_sweeps, *after_sweeps, *refuse_out_of_range;
};

template <class S> Rescalers rescalers();

} // namespace rocsolver::mended
