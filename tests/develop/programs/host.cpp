// What host code takes from the toolchain beside HIP.
#include <dlfcn.h>
#include <hip/hip_bf16.h>
#include <omp.h>
#include <roctracer/roctx.h>
#include <roctx.h>

#include <cstdio>
#include <thread>

int main(int count, char**) {
  roctxRangePush("all");
  int threads = 0;
#pragma omp parallel num_threads(3) reduction(+ : threads)
  threads += omp_in_parallel();
  float narrow;
  std::thread([&] { narrow = __bfloat162float(__float2bfloat16(count + 0.501f)); }).join();
  std::printf("%d threads, %g, %d\n", threads, narrow, dlopen(nullptr, RTLD_NOW) != nullptr);
  return roctxRangePop();
}
