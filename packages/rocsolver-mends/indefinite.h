// SYTF2, SYTRF and LASYF: Bunch and Kaufman's factorisation. Its blocked and unblocked forms leave
// the same factors, so one function serves all three, with no workspace.
#pragma once

#include "group.h"

namespace rocsolver::mended {

// Factors columns until `wanted` are done, and returns their number.
template <class T>
__device__ int factor_indefinite(bool upper, int n, int wanted, Matrix<T> stored, int *pivots, int *info) {
    using S = decltype(real(T()));
    const S alpha = 0.6403882032022076; // (1 + sqrt(17)) / 8
    // An upper triangle is a lower one, counted from the far corner.
    const auto place = [=](int i) { return upper ? n - 1 - i : i; };
    const auto a = [=](int i, int j) -> T & { return stored(place(i), place(j)); };

    int k = 0, first_zero = 0;
    for (int width; k < wanted; k += width) {
        const S diagonal = abs1(a(k, k));
        const S column_max = largest(k + 1, n, [&](int i) { return abs1(a(i, k)); });
        int chosen = k;
        width = 1;
        if (diagonal < alpha * column_max) {
            const int row = find(k + 1, n, upper, [&](int i) { return abs1(a(i, k)) == column_max; });
            const S other = abs1(a(row, row));
            const S row_max = largest(k, n, [&](int i) { return i == row ? 0 : abs1(a(max(i, row), min(i, row))); });
            if (diagonal < alpha * column_max * (column_max / row_max)) {
                chosen = row;
                if (other < alpha * row_max) width = 2;
            }
        }
        const int last = k + width - 1, rest = last + 1;
        if (threadIdx.x == 0)
            pivots[place(k)] = pivots[place(last)] = (width == 1 ? 1 : -1) * (place(chosen) + 1);
        if (diagonal == 0 && column_max == 0) {
            if (!first_zero) first_zero = place(k) + 1;
            continue;
        }
        if (chosen != last) {
            each(k, n, [&](int i) {
                if (i == last) exchange(a(last, last), a(chosen, chosen));
                else if (i != chosen) exchange(a(max(i, last), min(i, last)), a(max(i, chosen), min(i, chosen)));
            });
            __syncthreads();
        }

        if (width == 1) {
            const T inverse = T(1) / a(k, k);
            each(rest, n, rest, n, [&](int i, int j) {
                if (i >= j) a(i, j) -= a(i, k) * (inverse * a(j, k));
            });
            __syncthreads();
            each(rest, n, [&](int i) { a(i, k) *= inverse; });
        } else {
            const T corner = a(last, k), p = a(last, last) / corner, q = a(k, k) / corner;
            const T scale = T(1) / ((p * q - T(1)) * corner);
            const auto left = [&](int i) { return scale * (p * a(i, k) - a(i, last)); };
            const auto right = [&](int i) { return scale * (q * a(i, last) - a(i, k)); };
            each(rest, n, rest, n, [&](int i, int j) {
                if (i >= j) a(i, j) = a(i, j) - a(i, k) * left(j) - a(i, last) * right(j);
            });
            __syncthreads();
            each(rest, n, [&](int i) {
                const T first = left(i);
                a(i, last) = right(i);
                a(i, k) = first;
            });
        }
    }
    if (threadIdx.x == 0) *info = first_zero;
    return k;
}

#define FACTOR(upper, wanted)                                                                       \
    factor_indefinite<T>(upper, n, wanted, {member(batch, blockIdx.y, shift, stride), lda},         \
                         member(pivots, blockIdx.y, 0, pivots_stride), info + blockIdx.y)
#define MATRICES U batch, int shift, int lda, int64_t stride, int *pivots, int64_t pivots_stride, int *info
#define KERNELS(side, upper)                                                                        \
    template <class T, class U> __global__ void sytf2_kernel_##side(int n, MATRICES) {              \
        FACTOR(upper, n);                                                                           \
    }                                                                                               \
    template <class T, class U> __global__ void sytrf_kernel_##side(int n, MATRICES, T *) {         \
        FACTOR(upper, n);                                                                           \
    }                                                                                               \
    template <class T, class U>                                                                     \
    __global__ void lasyf_kernel_##side(int n, int most, int *done, MATRICES, T *) {                \
        const int count = FACTOR(upper, most == n ? n : most - 1);                                  \
        if (threadIdx.x == 0) done[blockIdx.y] = count;                                             \
    }
KERNELS(upper, true)
KERNELS(lower, false)
#undef KERNELS
#undef MATRICES
#undef FACTOR

} // namespace rocsolver::mended
