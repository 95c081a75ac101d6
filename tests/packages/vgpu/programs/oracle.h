// What the programs that compare a GPU with the CPU have in common.
#pragma once

#include <hip/hip_runtime.h>

#include <cstdio>
#include <random>

using u8 = uint8_t;
using u16 = uint16_t;
using u32 = uint32_t;
using u64 = uint64_t;
using i8 = int8_t;
using i16 = int16_t;
using i32 = int32_t;
using i64 = int64_t;
using f16 = _Float16;

template <class T, int Count = 2>
using Vector = T __attribute__((ext_vector_type(Count)));

#define BOTH __host__ __device__ inline

template <class To, class From>
BOTH To as(From value) {
  return __builtin_bit_cast(To, value);
}

// Memory that both can reach.
template <class T>
T* shared(size_t count = 1) {
  T* pointer;
  if (hipHostMalloc(&pointer, count * sizeof(T))) exit(2);
  return pointer;
}

inline void finish() {
  if (hipDeviceSynchronize()) exit(2);
}

struct Score {
  int wrong = 0, total = 0;

  void compare(const char* name, int index, u64 got, u64 expected) {
    ++total;
    if (got != expected && ++wrong <= 20)
      printf("%s [%d] is %lx, not %lx\n", name, index, got, expected);
  }

  int report() const {
    printf("%d of %d results are wrong\n", wrong, total);
    return wrong != 0;
  }
};
