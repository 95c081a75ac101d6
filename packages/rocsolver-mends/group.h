// What the kernels share. Nothing here depends on the size of a wave.
#pragma once

#include <hip/hip_runtime.h>
#include <rocblas/rocblas.h>
#include <rocsolver/rocsolver-extra-types.h>

#include <limits>

// As deep as rocSOLVER's own, so that a signature is mangled as it is there.
namespace rocsolver::mended {

template <class S> using Complex = rocblas_complex_num<S>;

template <class S> __device__ S real(S x) { return x; }
template <class S> __device__ S real(Complex<S> x) { return x.real(); }
template <class S> __device__ S imag(S) { return 0; }
template <class S> __device__ S imag(Complex<S> x) { return x.imag(); }
template <class S> __device__ S conjugate(S x) { return x; }
template <class S> __device__ Complex<S> conjugate(Complex<S> x) { return {x.real(), -x.imag()}; }
template <class S> __device__ S times_power_of_two(S x, int exponent) { return ldexp(x, exponent); }
template <class S> __device__ Complex<S> times_power_of_two(Complex<S> x, int exponent) {
    return {ldexp(x.real(), exponent), ldexp(x.imag(), exponent)};
}
// The size by which LAPACK chooses pivots.
template <class T> __device__ auto abs1(T x) { return fabs(real(x)) + fabs(imag(x)); }
template <class T> __device__ auto squared(T x) { return real(x) * real(x) + imag(x) * imag(x); }

template <class T> __device__ void exchange(T &a, T &b) {
    const T first = a;
    a = b;
    b = first;
}

template <class T> struct Matrix {
    T *start;
    int64_t stride;
    __device__ T &operator()(int row, int column) const { return start[row + column * stride]; }
};

// A batch is an array of pointers, or one pointer and a stride.
template <class T> __device__ T *member(T *batch, int index, int64_t shift, int64_t stride) {
    return batch + index * stride + shift;
}
template <class T> __device__ T *member(T *const *batch, int index, int64_t shift, int64_t) {
    return batch[index] + shift;
}

// The shared memory that rocSOLVER asked for at the launch.
template <class T> __device__ T *launch_memory() {
    extern __shared__ double memory[];
    return reinterpret_cast<T *>(memory);
}

// These three are for workgroups of one dimension.
template <class F> __device__ void each(int begin, int end, F visit) {
    for (int i = begin + threadIdx.x; i < end; i += blockDim.x) visit(i);
}

// The same in two dimensions, for at least 32 threads. Neighbours get neighbouring rows.
template <class F> __device__ void each(int row_begin, int row_end, int begin, int end, F visit) {
    const int teams = blockDim.x / 32, team = threadIdx.x / 32;
    if (team == teams) return;
    for (int j = begin + team; j < end; j += teams)
        for (int i = row_begin + threadIdx.x % 32; i < row_end; i += 32) visit(i, j);
}

// Combines every thread's value, and gives them all the same result. It is a barrier too.
template <class V, class F> __device__ V across_group(V value, F combine) {
    __shared__ V parts[32];
    for (unsigned distance = 16; distance; distance /= 2) {
        const V other = __shfl_down(value, distance, 32);
        if (threadIdx.x + distance < blockDim.x) value = combine(value, other);
    }
    if (threadIdx.x % 32 == 0) parts[threadIdx.x / 32] = value;
    __syncthreads();
    value = parts[0];
    for (unsigned part = 1; part * 32 < blockDim.x; part++) value = combine(value, parts[part]);
    __syncthreads();
    return value;
}

template <class V> __device__ V group_sum(V value) {
    return across_group(value, [](V a, V b) { return a + b; });
}
template <class V> __device__ V group_max(V value) {
    return across_group(value, [](V a, V b) { return a < b ? b : a; });
}

// The largest size in a range, or 0.
template <class F> __device__ auto largest(int begin, int end, F size) {
    decltype(size(0)) most = 0;
    each(begin, end, [&](int i) { most = fmax(most, size(i)); });
    return group_max(most);
}

template <class T> __device__ auto largest_entry(int rows, int columns, Matrix<T> a) {
    decltype(real(T())) most = 0;
    each(0, rows, 0, columns, [&](int i, int j) { most = fmax(most, fmax(fabs(real(a(i, j))), fabs(imag(a(i, j))))); });
    return group_max(most);
}

// The first or last index that passes a test, or `begin`.
template <class F> __device__ int find(int begin, int end, bool last, F test) {
    int best = 0;
    each(begin, end, [&](int i) {
        if (test(i)) best = max(best, last ? i + 1 : end - i);
    });
    best = group_max(best);
    return !best ? begin : last ? best - 1 : end - best;
}

} // namespace rocsolver::mended
