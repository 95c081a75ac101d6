// STEIN: eigenvectors of a tridiagonal matrix by inverse iteration, with LAPACK's criteria.
#pragma once

#include "group.h"
#include "rescale.h"

namespace rocsolver::mended {

// The LU factors of a tridiagonal matrix less a multiple of the identity, times `unit`. For one thread.
template <class S> struct ShiftedFactors {
    int n;
    S *u0, *u1, *u2; // U's three diagonals
    S *multipliers;
    int *exchanged;

    // Of two rows, the pivot is the one whose first entry is the larger part of it.
    __device__ void factor(const S *d, const S *e, S shift, S unit) const {
        S head = (d[0] - shift) * unit, tail = e[0] * unit, weight = fabs(head) + fabs(tail);
        for (int k = 0; k < n - 1; k++) {
            const S below = e[k] * unit, middle = (d[k + 1] - shift) * unit, right = k < n - 2 ? e[k + 1] * unit : 0;
            const S next_weight = fabs(below) + fabs(middle) + fabs(right);
            exchanged[k] = below != 0 && (head == 0 || fabs(below) / next_weight > fabs(head) / weight);
            if (exchanged[k]) {
                const S multiplier = multipliers[k] = head / below;
                u0[k] = below, u1[k] = middle, u2[k] = right;
                head = tail - multiplier * middle, tail = -multiplier * right;
            } else {
                const S multiplier = multipliers[k] = below == 0 ? 0 : below / head;
                u0[k] = head, u1[k] = tail, u2[k] = 0;
                head = middle - multiplier * tail, tail = right, weight = next_weight;
            }
        }
        u0[n - 1] = head, u1[n - 1] = u2[n - 1] = 0;
    }

    // A pivot that would overflow the result is moved away from zero, first by `nudge`.
    __device__ void solve(S *x, S nudge, S tiny) const {
        for (int k = 0; k < n - 1; k++) {
            if (exchanged[k]) exchange(x[k], x[k + 1]);
            x[k + 1] -= multipliers[k] * x[k];
        }
        S next = 0, after_next = 0;
        for (int k = n - 1; k >= 0; k--) {
            const S rest = x[k] - u1[k] * next - u2[k] * after_next;
            S pivot = u0[k];
            for (S step = copysign(nudge, pivot); fabs(pivot) < 1 && fabs(pivot) <= fabs(rest) * tiny; step *= 2)
                pivot += step;
            after_next = next;
            x[k] = next = rest / pivot;
        }
    }
};

// Between -1 and 1, and the same in every run.
__device__ inline float noise(unsigned row, unsigned column) {
    uint64_t bits = (uint64_t(column) << 32 | row) + 1;
    for (int round = 0; round < 3; round++) bits = (bits ^ bits >> 31) * 0x9e3779b97f4a7c15;
    return int(bits >> 32) * 0x1p-31f;
}

template <class T, class S, class U>
__global__ void stein_kernel(int n, S *all_d, int64_t d_stride, S *all_e, int64_t e_stride, int *counts,
                             S *all_values, int64_t values_stride, int *all_blocks, int64_t blocks_stride,
                             int *all_ends, int64_t ends_stride, U batch, int shift, int ldz, int64_t stride,
                             int *all_failed, int64_t failed_stride, int *info, S *all_work, int *all_flags, S eps,
                             S tiny) {
    const int b = blockIdx.y, count = counts[b], most_iterations = 5, good_iterations = 2;
    if (count <= 0) return;
    const int *const blocks = member(all_blocks, b, 0, blocks_stride), *const ends = member(all_ends, b, 0, ends_stride);
    int *const failed = all_failed ? member(all_failed, b, 0, failed_stride) : nullptr;
    const Matrix<T> z{member(batch, b, shift, stride), ldz};
    S *const x = member(all_work, b, 0, 5 * n);
    if (failed) each(0, count, [&](int j) { failed[j] = 0; });

    int failures = 0, cluster = 0;
    S previous = 0;
    for (int j = 0; j < count; j++) {
        const int block = abs(blocks[j]), start = block > 1 ? ends[block - 2] : 0, size = ends[block - 1] - start;
        const S *const d = member(all_d, b, start, d_stride), *const e = member(all_e, b, start, e_stride);
        const auto size_at = [&](int i) { return fabs(x[i]); };
        const S norm = largest(0, size, [&](int i) {
            return fabs(d[i]) + (i ? fabs(e[i - 1]) : 0) + (i < size - 1 ? fabs(e[i]) : 0);
        });

        // Equal eigenvalues are moved apart, and the vectors of close ones are kept orthogonal.
        S value = member(all_values, b, 0, values_stride)[j];
        const bool follows = j && abs(blocks[j - 1]) == block;
        if (follows) value = fmax(value, previous + 10 * fabs(eps * value));
        if (!follows || value - previous > S(0.001) * norm) cluster = j;
        previous = value;

        each(0, size, [&](int i) { x[i] = size > 1 ? noise(i, j) : 1; });
        if (size > 1) {
            const ShiftedFactors<S> lu{size, x + n, x + 2 * n, x + 3 * n, x + 4 * n, member(all_flags, b, 0, n)};
            // The iterates grow with the square of a large norm.
            const S unit = ldexp(S(1), -max(excess_exponent(norm), 0));
            if (threadIdx.x == 0) lu.factor(d, e, value, unit);
            S most = largest(0, size, size_at);
            int good = 0;
            for (int iteration = 0; iteration < most_iterations && good < good_iterations; iteration++) {
                const S scale = size * (norm * unit) * fmax(eps, fabs(lu.u0[size - 1])) / most;
                each(0, size, [&](int i) { x[i] *= scale; });
                __syncthreads();
                if (threadIdx.x == 0) lu.solve(x, fmax(eps * norm * unit, tiny), tiny);
                __syncthreads();
                for (int other = cluster; other < j; other++) {
                    S overlap = 0;
                    each(0, size, [&](int i) { overlap += x[i] * real(z(start + i, other)); });
                    overlap = group_sum(overlap);
                    each(0, size, [&](int i) { x[i] -= overlap * real(z(start + i, other)); });
                }
                most = largest(0, size, size_at);
                good += most >= sqrt(S(0.1) / size);
            }
            if (good < good_iterations) {
                if (failed && threadIdx.x == 0) failed[failures] = j + 1;
                failures++;
            }

            // Of length 1, with its largest entry positive.
            const S peak = x[find(0, size, false, [&](int i) { return size_at(i) == most; })];
            S sum = 0;
            each(0, size, [&](int i) { sum += squared(x[i] / peak); });
            const S length = sqrt(group_sum(sum));
            each(0, size, [&](int i) { x[i] = x[i] / peak / length; });
        }
        __syncthreads();
        each(0, n, [&](int i) { z(i, j) = start <= i && i < start + size ? x[i - start] : 0; });
    }
    if (threadIdx.x == 0) info[b] = failures;
}

} // namespace rocsolver::mended
