// Brings a matrix near to norm 1 and back, by a power of two, so with no rounding.
// Each kernel has a workgroup for each matrix.
#pragma once

#include "group.h"
#include "scaled_batches.h"

namespace rocsolver::mended {

// The power of two to divide by. It is 0 for a norm that the solvers are accurate for.
template <class S> __device__ int excess_exponent(S norm) {
    return norm == 0 || !isfinite(norm) || (S(0.25) <= norm && norm <= S(0x1p20)) ? 0 : ilogb(norm);
}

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

// SYEVJ's workspace has no spare place, so the exponent is kept in the lowest bits of its threshold.
constexpr int exponent_bias = 1 << 11, exponent_mask = 2 * exponent_bias - 1;
template <class S> using Bits = std::conditional_t<sizeof(S) == sizeof(uint32_t), uint32_t, uint64_t>;

// SYEVJ has copied the matrix, and summed its squares to see whether it is diagonal already.
template <class S> __global__ void rescale_before_sweeps(Sweeps batch, S tolerance) {
    const int b = blockIdx.x, n = batch.n, rows = n * batch.parts;
    const Matrix<S> a{member(static_cast<S *>(batch.matrices), b, 0, int64_t(rows) * n), rows};
    const int exponent = excess_exponent(largest_entry(rows, n, a));
    S *const thresholds = static_cast<S *>(batch.thresholds);
    if (exponent) {
        S all = 0, off = 0;
        each(0, rows, 0, n, [&](int i, int j) {
            const S square = squared(a(i, j) = ldexp(a(i, j), -exponent));
            all += square, off += i / batch.parts == j ? 0 : square;
        });
        all = group_sum(all), off = group_sum(off);
        if (threadIdx.x == 0) {
            static_cast<S *>(batch.residuals)[b] = off;
            const int is_done = off < (thresholds[b] = all * tolerance * tolerance);
            atomicAdd(batch.completed, is_done - batch.completed[b + 1]);
            batch.completed[b + 1] = is_done;
        }
    }
    if (threadIdx.x) return;
    // A NaN stays one, and nothing else becomes one.
    const S threshold = isinf(thresholds[b]) ? std::numeric_limits<S>::max() : thresholds[b];
    const Bits<S> high = __builtin_bit_cast(Bits<S>, threshold) & ~Bits<S>(exponent_mask);
    thresholds[b] = __builtin_bit_cast(S, high | Bits<S>(exponent + exponent_bias));
}

template <class S> __global__ void rescale_after_sweeps(Sweeps batch, Values values) {
    const int b = blockIdx.x;
    const S threshold = static_cast<S *>(batch.thresholds)[b];
    const int exponent = int(__builtin_bit_cast(Bits<S>, threshold) & exponent_mask) - exponent_bias;
    S *const mine = member(static_cast<S *>(values.start), b, 0, values.stride);
    S &residual = static_cast<S *>(batch.residuals)[b];
    each(0, values.n, [&](int i) { mine[i] = ldexp(mine[i], exponent); });
    if (threadIdx.x == 0) residual = ldexp(residual, exponent);
}

// GESDD squares the matrix, and its reduction squares that again, with no kernel between to scale at.
template <class S> __global__ void refuse_out_of_range(Values values, int *info) {
    const S *const mine = member(static_cast<S *>(values.start), blockIdx.x, 0, values.stride);
    const S norm = largest(0, values.n, [&](int i) { return isnan(mine[i]) ? S(INFINITY) : mine[i]; });
    const S most = ldexp(S(1), std::numeric_limits<S>::max_exponent / 4 - 2);
    if (threadIdx.x == 0 && norm != 0 && !(1 / most <= norm && norm <= most)) info[blockIdx.x] = values.n;
}

} // namespace rocsolver::mended
