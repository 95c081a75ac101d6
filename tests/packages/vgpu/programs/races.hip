// Two races between waves. For each workgroup it prints the order in which the waves came out of
// each barrier, and what is left of the additions that they made with no lock.

#include "oracle.h"

constexpr int kGroups = 64, kWaves = 4, kBarriers = 3, kAdditions = 100;

struct Result {
  char arrivals[kBarriers][kWaves + 1];
  int sum;
};

__global__ void race(Result* results) {
  __shared__ int arrived;
  __shared__ volatile int sum;
  Result& result = results[blockIdx.x];
  const bool leads = threadIdx.x % warpSize == 0;
  arrived = sum = 0;
  for (char* arrivals : result.arrivals) {
    __syncthreads();
    if (leads) arrivals[atomicAdd(&arrived, 1) % kWaves] = '0' + threadIdx.x / warpSize;
  }
  for (int n = 0; leads && n < kAdditions; ++n) sum = sum + 1;
  __syncthreads();
  result.sum = sum;
}

int main() {
  Result* const results = shared<Result>(kGroups);
  hipDeviceProp_t properties;
  if (hipGetDeviceProperties(&properties, 0)) return 2;
  std::fill_n(results, kGroups, Result{});
  race<<<kGroups, kWaves * properties.warpSize>>>(results);
  finish();
  for (int group = 0; group < kGroups; ++group) {
    for (const char* arrivals : results[group].arrivals) printf("%s ", arrivals);
    printf("%d\n", results[group].sum);
  }
}
