// rocSOLVER's eigensolvers are right only near norm 1, so the kernels of rescale.h are launched around them.
#pragma once

#include <hip/hip_runtime_api.h>

#include <algorithm>
#include <limits>

#include "scaled_batches.h"

namespace rocsolver::mended {

enum class Step {
    none,
    // The kernel is the whole solver of a tridiagonal matrix.
    whole,
    // It solves the leaves of divide and conquer; `merged` is the first kernel after the last merge.
    leaves,
    merged,
    // STEDCX drops each off-diagonal entry below the root of `ssfmin`, where it means the least number.
    split,
    // The first and last kernels of SYEVJ's blocked method.
    jacobi_start,
    jacobi_end,
    // GESDD has the singular values after it.
    singular_values,
};

// Where a tridiagonal solver's arguments are. D, its stride, E and its stride follow `n`; `ssfmax` follows `ssfmin`.
struct Scaling {
    Step step = Step::none;
    int ssfmin = 0, n = 0, info = 0;
    unsigned dim3::*batch = nullptr;
    int blocks = 0;
};

// A routine launches all its kernels from the thread that called it.
inline thread_local Tridiagonals tridiagonals;
inline thread_local Sweeps sweeps;
inline thread_local unsigned batch_count;
// Known once the routine has come to a tridiagonal solver, which it does not for one column.
inline thread_local int *routine_info;

// `launch` takes the arguments for rocSOLVER's kernel.
template <class S, class F>
hipError_t launch_scaled(const Scaling &at, bool complex, dim3 grid, void **arguments, hipStream_t stream, F launch) {
    static const Rescalers ours = rescalers<S>();
    const auto run = [&](const void *kernel, auto... given) {
        void *places[] = {&given...};
        return hipLaunchKernel(kernel, batch_count, 256, places, 0, stream);
    };
    const auto launch_then = [&](const void *kernel, auto... given) {
        const hipError_t error = launch(arguments);
        return error ? error : run(kernel, given...);
    };
    const auto number = [&](int i) { return *static_cast<int *>(arguments[i]); };
    const auto pointer = [&](int i) { return *static_cast<void **>(arguments[i]); };
    const auto integers = [&](int i) { return static_cast<int *>(pointer(i)); };
    const auto stride = [&](int i) { return *static_cast<int64_t *>(arguments[i]); };

    switch (at.step) {
    case Step::jacobi_start:
        sweeps = {number(3), complex ? 2 : 1, pointer(10), pointer(9), pointer(11), integers(14)};
        batch_count = grid.y;
        return launch_then(ours.before_sweeps, sweeps, *static_cast<S *>(arguments[8]));
    case Step::jacobi_end:
        return launch_then(ours.after_sweeps, sweeps, Values{sweeps.n, pointer(10), stride(11)});
    case Step::singular_values:
        if (!routine_info) return launch(arguments);
        return launch_then(ours.refuse_out_of_range, Values{number(0), pointer(1), stride(2)}, routine_info);
    case Step::merged: {
        const hipError_t error = run(ours.tridiagonals, tridiagonals, true);
        return error ? error : launch(arguments);
    }
    default:
        break;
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

    routine_info = integers(at.info), batch_count = grid.*at.batch;
    tridiagonals = {number(at.n), pointer(at.n + 1), pointer(at.n + 3), stride(at.n + 2), stride(at.n + 4),
                    routine_info, at.blocks ? integers(at.blocks) : nullptr};
    hipError_t error = run(ours.tridiagonals, tridiagonals, false);
    if (!error) error = launch(edited);
    return error || at.step == Step::leaves ? error : run(ours.tridiagonals, tridiagonals, true);
}

} // namespace rocsolver::mended
