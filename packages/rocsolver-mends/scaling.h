// rocSOLVER's tridiagonal eigensolvers are right only near norm 1, so `rescale` is launched around them.
#pragma once

#include <hip/hip_runtime_api.h>

#include <algorithm>
#include <limits>

#include "tridiagonals.h"

namespace rocsolver::mended {

enum class Step {
    none,
    // The kernel is the whole solver.
    whole,
    // It solves the leaves of divide and conquer; `merged` is the first kernel after the last merge.
    leaves,
    merged,
    // STEDCX drops each off-diagonal entry below the root of `ssfmin`, where it means the least number.
    split,
};

// Where a kernel's arguments are. D, its stride, E and its stride follow `n`; `ssfmax` follows `ssfmin`.
struct Scaling {
    Step step = Step::none;
    int ssfmin = 0, n = 0, info = 0;
    unsigned dim3::*batch = nullptr;
    int blocks = 0;
};

// A routine launches all its kernels from the thread that called it.
inline thread_local struct {
    Tridiagonals matrices;
    unsigned count;
} scaled;

// `launch` takes the arguments for rocSOLVER's kernel.
template <class S, class F>
hipError_t launch_scaled(const Scaling &at, dim3 grid, void **arguments, hipStream_t stream, F launch) {
    const auto rescale = [&](bool back) {
        void *ours[] = {&scaled.matrices, &back};
        return hipLaunchKernel(rescale_kernel(sizeof(S) == sizeof(float)), scaled.count, 256, ours, 0, stream);
    };
    if (at.step == Step::merged) {
        const hipError_t error = rescale(true);
        return error ? error : launch(arguments);
    }

    void *edited[16];
    std::copy_n(arguments, at.ssfmin, edited);
    S least = std::numeric_limits<S>::min(), never[] = {0, std::numeric_limits<S>::infinity()};
    if (at.step == Step::split) {
        edited[at.ssfmin] = &least;
        return launch(edited);
    }
    // Beyond these bounds, rocSOLVER would scale a block itself, and the wrong way.
    edited[at.ssfmin] = &never[0], edited[at.ssfmin + 1] = &never[1];

    const auto pointer = [&](int i) { return *static_cast<void **>(arguments[i]); };
    const auto stride = [&](int i) { return *static_cast<int64_t *>(arguments[i]); };
    scaled = {{*static_cast<int *>(arguments[at.n]), pointer(at.n + 1), pointer(at.n + 3), stride(at.n + 2),
               stride(at.n + 4), static_cast<int *>(pointer(at.info)),
               at.blocks ? static_cast<int *>(pointer(at.blocks)) : nullptr},
              grid.*at.batch};
    hipError_t error = rescale(false);
    if (!error) error = launch(edited);
    return error || at.step == Step::leaves ? error : rescale(true);
}

} // namespace rocsolver::mended
