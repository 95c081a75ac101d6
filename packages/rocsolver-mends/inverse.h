// GETRI up to 64 columns. Each thread keeps to its own row, and they share one column at a time.
#pragma once

#include "group.h"

namespace rocsolver::mended {

constexpr int most_columns = 64;

template <class T> __device__ void invert_upper(int n, Matrix<T> a, T *column) {
    const int i = threadIdx.x;
    a(i, i) = T(1) / a(i, i);
    for (int j = 1; j < n; j++) {
        column[i] = a(i, j);
        __syncthreads();
        if (i < j) {
            T sum = 0;
            for (int k = i; k < j; k++) sum += a(i, k) * column[k];
            a(i, j) = -column[j] * sum;
        }
        __syncthreads();
    }
}

// Unless this is to do the `whole` job, U is inverted already and `info` is set.
template <int, class T, class U>
__global__ void getri_kernel_small(U batch, int shift, int lda, int64_t stride, int *pivots, int pivots_shift,
                                   int64_t pivots_stride, int *info, bool whole, bool pivoted, int n) {
    const int i = threadIdx.x;
    if (i >= n) return;
    __shared__ T column[most_columns];
    const Matrix<T> a{member(batch, blockIdx.x, shift, stride), lda};

    if (whole) {
        int first_zero = 0;
        for (int k = n; k > 0; k--)
            if (a(k - 1, k - 1) == T(0)) first_zero = k;
        if (i == 0) info[blockIdx.x] = first_zero;
        if (first_zero) return;
        __syncthreads();
        invert_upper(n, a, column);
    } else if (info[blockIdx.x]) {
        return;
    }

    for (int j = n - 2; j >= 0; j--) {
        if (i > j) column[i] = a(i, j);
        __syncthreads();
        T sum = 0;
        for (int k = j + 1; k < n; k++) sum += a(i, k) * column[k];
        a(i, j) = i > j ? -sum : a(i, j) - sum;
        __syncthreads();
    }
    for (int j = n - 2; j >= 0 && pivoted; j--)
        exchange(a(i, j), a(i, member(pivots, blockIdx.x, pivots_shift, pivots_stride)[j] - 1));
}

} // namespace rocsolver::mended
