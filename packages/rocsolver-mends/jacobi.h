// SYEVJ on a small matrix: Jacobi's eigenvalue method in one workgroup.
#pragma once

#include "group.h"
#include "rescale.h"

namespace rocsolver::mended {

template <class S> struct Convergence {
    int sweeps;
    S residual;
};

// Makes the Hermitian `a` diagonal. `vectors`, unless it is null, gets the product of the rotations.
template <class T, class S>
__device__ Convergence<S> diagonalise(int n, Matrix<T> a, Matrix<T> vectors, S tolerance, S eps, int most_sweeps) {
    const auto sum_of_squares = [&](bool with_diagonal) {
        S sum = 0;
        each(0, n, 0, n, [&](int i, int j) { sum += with_diagonal || i != j ? squared(a(i, j)) : 0; });
        return group_sum(sum);
    };
    const int pairs = (n + 1) / 2, rounds = 2 * pairs - 1;
    T *const sines = launch_memory<T>();
    S *const cosines = reinterpret_cast<S *>(sines + pairs);

    __syncthreads();
    if (vectors.start) each(0, n, 0, n, [&](int i, int j) { vectors(i, j) = i == j; });
    const S enough = sum_of_squares(true) * tolerance * tolerance;
    int sweeps = 0;
    S off;
    for (; (off = sum_of_squares(false)) > enough && sweeps < most_sweeps; sweeps++)
        for (int round = 0; round < rounds; round++) {
            // A round robin. If n is odd, the index in pair 0 sits out.
            const auto one = [=](int pair) { return round + pair - (round + pair < rounds ? 0 : rounds); };
            const auto two = [=](int pair) { return pair ? round - pair + (round < pair ? rounds : 0) : rounds; };
            each(n % 2, pairs, [&](int pair) {
                const int p = one(pair), q = two(pair);
                const S size = hypot(real(a(p, q)), imag(a(p, q))), gap = real(a(q, q)) - real(a(p, p));
                const bool negligible = size * size < std::numeric_limits<S>::min() / eps;
                const S tangent = negligible ? 0 : 2 * size / (gap + copysign(hypot(gap, 2 * size), gap));
                cosines[pair] = 1 / sqrt(1 + tangent * tangent);
                sines[pair] = negligible ? T(0) : a(p, q) / size * (tangent * cosines[pair]);
            });
            const auto rotate = [](T &x, T &y, S cosine, T sine) {
                const T old_x = x, old_y = y;
                x = old_x * cosine - conjugate(sine) * old_y;
                y = old_y * cosine + sine * old_x;
            };
            __syncthreads();
            each(0, n, n % 2, pairs, [&](int i, int pair) {
                const int p = one(pair), q = two(pair);
                rotate(a(i, p), a(i, q), cosines[pair], sines[pair]);
                if (vectors.start) rotate(vectors(i, p), vectors(i, q), cosines[pair], sines[pair]);
            });
            __syncthreads();
            each(n % 2, pairs, 0, n, [&](int pair, int j) {
                const int p = one(pair), q = two(pair);
                rotate(a(p, j), a(q, j), cosines[pair], conjugate(sines[pair]));
                if (j == p || j == q) a(p + q - j, j) = 0;
            });
            __syncthreads();
        }
    return {sweeps, sqrt(off)};
}

// It is launched with at least n threads, and at least 32.
template <class T, class S, class U>
__global__ void syevj_small_kernel(rocblas_esort sort, rocblas_evect evect, rocblas_fill fill, int n, U batch,
                                   int shift, int lda, int64_t stride, S tolerance, S eps, S *residuals,
                                   int most_sweeps, int *sweeps, S *all_values, int64_t values_stride, int *info,
                                   T *work) {
    const int b = blockIdx.z, mine = threadIdx.x;
    const Matrix<T> a{member(batch, b, shift, stride), lda}, copy{member(work, b, 0, n * n), n};
    const Matrix<T> vectors{evect == rocblas_evect_none ? nullptr : a.start, lda};
    each(0, n, 0, n, [&](int i, int j) {
        copy(i, j) = i == j ? T(real(a(i, i))) : (i < j) == (fill == rocblas_fill_upper) ? a(i, j) : conjugate(a(j, i));
    });
    // Each thread comes back to the entries that it wrote.
    const int exponent = excess_exponent(largest_entry(n, n, copy));
    each(0, n, 0, n, [&](int i, int j) { copy(i, j) = times_power_of_two(copy(i, j), -exponent); });
    const Convergence<S> end = diagonalise(n, copy, vectors, tolerance, eps, most_sweeps);
    // As rocSOLVER's kernel, this leaves it to the residual to tell.
    if (mine == 0) residuals[b] = ldexp(end.residual, exponent), sweeps[b] = end.sweeps, info[b] = 0;

    const bool sorts = sort != rocblas_esort_none;
    int rank = sorts ? 0 : mine;
    if (mine < n) {
        const S value = real(copy(mine, mine));
        for (int i = 0; i < n && sorts; i++) {
            const S other = real(copy(i, i));
            // A NaN goes last, so that every place is still filled.
            rank += other == value || (isnan(other) && isnan(value)) ? i < mine : other < value || isnan(value);
        }
        member(all_values, b, 0, values_stride)[rank] = ldexp(value, exponent);
    }
    if (!sorts || !vectors.start) return;
    __syncthreads();
    for (int i = 0; i < n && mine < n; i++) copy(i, rank) = a(i, mine);
    __syncthreads();
    each(0, n, 0, n, [&](int i, int j) { a(i, j) = copy(i, j); });
}

} // namespace rocsolver::mended
