// POTF2: the Cholesky factor of a matrix whose triangle fits in shared memory.
#pragma once

#include "group.h"

namespace rocsolver::mended {

template <class T, class I, class Info, class U>
__global__ void potf2_kernel_small(bool upper, I size, U batch, int64_t shift, I lda, int64_t stride,
                                   Info *info) {
    const int n = size, x = threadIdx.x, y = threadIdx.y, thread = x + y * blockDim.x;
    const Matrix<T> a{member(batch, blockIdx.z, shift, stride), lda};
    const auto l = [=](int i, int j) -> T & { return launch_memory<T>()[i + j * (2 * n - 1 - j) / 2]; };
    const auto each_from = [=](int first, auto visit) {
        for (int j = first + y; j < n; j += blockDim.y)
            for (int i = j + x; i < n; i += blockDim.x) visit(i, j);
    };

    each_from(0, [&](int i, int j) { l(i, j) = upper ? conjugate(a(j, i)) : a(i, j); });
    for (int k = 0; k < n; k++) {
        __syncthreads();
        const auto square = real(l(k, k));
        const bool positive = square > 0 && isfinite(square);
        const auto root = positive ? sqrt(square) : square;
        if (positive)
            for (int i = k + 1 + thread; i < n; i += blockDim.x * blockDim.y) l(i, k) = l(i, k) / root;
        // Only past this has every wave read the diagonal.
        __syncthreads();
        if (thread == 0) {
            l(k, k) = root;
            if (!positive && !info[blockIdx.z]) info[blockIdx.z] = k + 1;
        }
        if (!positive) break;
        each_from(k + 1, [&](int i, int j) { l(i, j) -= l(i, k) * conjugate(l(j, k)); });
    }
    __syncthreads();
    each_from(0, [&](int i, int j) { (upper ? a(j, i) : a(i, j)) = upper ? conjugate(l(i, j)) : l(i, j); });
}

} // namespace rocsolver::mended
