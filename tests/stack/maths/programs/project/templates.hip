// The libraries that are headers alone.

#include <thrust/execution_policy.h>
#include <thrust/sort.h>

#include <algorithm>
#include <hipcub/block/block_reduce.hpp>
#include <numeric>
#include <rocwmma/rocwmma.hpp>

#include "checks.h"

__global__ void sum(const int *values, int *total) {
    __shared__ hipcub::BlockReduce<int, 128>::TempStorage room;
    const int all = hipcub::BlockReduce<int, 128>(room).Sum(values[threadIdx.x]);
    if (!threadIdx.x) *total = all;
}

__global__ void multiply(const rocwmma::float16_t *a, const rocwmma::float16_t *b, float *c) {
    using namespace rocwmma;
    fragment<matrix_a, 16, 16, 16, float16_t, col_major> left;
    fragment<matrix_b, 16, 16, 16, float16_t, col_major> right;
    fragment<accumulator, 16, 16, 16, float> result;
    fill_fragment(result, 0.f);
    load_matrix_sync(left, a, 16);
    load_matrix_sync(right, b, 16);
    mma_sync(result, left, right, result);
    store_matrix_sync(c, result, 16, mem_col_major);
}

void use_templates() {
    auto values = numbers<int>(5000);
    int *on_gpu = upload(values), *total = upload(std::vector<int>(1));
    sum<<<1, 128>>>(on_gpu, total);
    compare("hipCUB", total, {std::accumulate(values.begin(), values.begin() + 128, 0)});

    thrust::sort(thrust::device, on_gpu, on_gpu + values.size());
    std::sort(values.begin(), values.end());
    compare("rocThrust", on_gpu, values);

    const auto a = numbers<float>(256), b = numbers<float>(256);
    using Halves = std::vector<rocwmma::float16_t>;
    float *c = upload(a);
    multiply<<<1, 32>>>(upload(Halves(a.begin(), a.end())), upload(Halves(b.begin(), b.end())), c);
    compare("rocWMMA", c, product(a, b, 16));
}
