// Brings a tridiagonal matrix near to norm 1 and back, by a power of two, so with no rounding.
#pragma once

#include "group.h"
#include "tridiagonals.h"

namespace rocsolver::mended {

// The power of two to divide by. It is 0 for a norm that the solvers are accurate for.
template <class S> __device__ int excess_exponent(S norm) {
    return norm == 0 || !isfinite(norm) || (S(0.25) <= norm && norm <= S(0x1p20)) ? 0 : ilogb(norm);
}

// A workgroup for each matrix.
template <class S> __global__ void rescale(Tridiagonals batch, bool back) {
    const int n = batch.n, low_bits = 20;
    S *const d = member(static_cast<S *>(batch.d), blockIdx.x, 0, batch.d_stride);
    S *const e = member(static_cast<S *>(batch.e), blockIdx.x, 0, batch.e_stride);
    // Meanwhile the exponent is kept in the high bits of `info`, where the solver only counts failures.
    // STEDCJ overwrites that, but its list of blocks has a spare place unless the matrix is diagonal.
    int *const kept = batch.blocks ? member(batch.blocks, blockIdx.x, n, 5 * n + 2) : batch.info + blockIdx.x;
    if (batch.blocks && kept[1] == n) return;

    const auto size = [&](int i) { return fmax(fabs(d[i]), i < n - 1 ? fabs(e[i]) : 0); };
    const int exponent = back ? *kept >> low_bits : excess_exponent(largest(0, n, size));
    __syncthreads();
    if (threadIdx.x == 0) *kept = back ? *kept & ((1 << low_bits) - 1) : exponent * (1 << low_bits);
    if (!exponent) return;
    each(0, n, [&](int i) {
        d[i] = ldexp(d[i], back ? exponent : -exponent);
        if (i < n - 1) e[i] = ldexp(e[i], back ? exponent : -exponent);
    });
}

} // namespace rocsolver::mended
