// The libraries that are headers alone.

#include <thrust/execution_policy.h>
#include <thrust/sort.h>

#include <algorithm>
#include <hipcub/block/block_reduce.hpp>
#include <numeric>

#include "checks.h"

__global__ void sum(const int *values, int *total) {
    __shared__ hipcub::BlockReduce<int, 128>::TempStorage room;
    const int all = hipcub::BlockReduce<int, 128>(room).Sum(values[threadIdx.x]);
    if (!threadIdx.x) *total = all;
}

void use_templates() {
    auto values = numbers<int>(5000);
    int *on_gpu = upload(values), *total = upload(std::vector<int>(1));
    sum<<<1, 128>>>(on_gpu, total);
    compare("hipCUB", total, {std::accumulate(values.begin(), values.begin() + 128, 0)});

    thrust::sort(thrust::device, on_gpu, on_gpu + values.size());
    std::sort(values.begin(), values.end());
    compare("rocThrust", on_gpu, values);
}
