// Scratch memory, and atomics on reals and in LDS, against the same C++ on the CPU.

#include <algorithm>

#include "oracle.h"

constexpr int kGroup = 96, kGroups = 400, kItems = kGroup * kGroups;

// Through a pointer that could be to any memory, and with a stack frame for each call.
BOTH __attribute__((noinline)) u32 walk(const u32* table, u32 at, int depth) {
  u16 mine[13];
  for (int n = 0; n < 13; ++n) mine[(n * 5 + at) % 13] = table[(at + n) % 97] >> n;
  return depth ? walk(table, mine[at % 13], depth - 1) * 3 + mine[(at >> 4) % 13] : mine[at % 13];
}

// Arrays that are indexed at run time and too large for registers.
BOTH u32 with_arrays(u32 seed) {
  u32 words[97];
  i8 bytes[301];
  Vector<u32, 4> wide[21];
  for (int n = 0; n < 97; ++n) words[n] = seed = seed * 1664525 + 1013904223;
  for (int n = 0; n < 301; ++n) bytes[n] = words[n % 97] >> n % 24;
  for (int n = 0; n < 21; ++n) wide[n] = {words[n], words[n + 1], ~words[n + 2], seed};
  const Vector<u32, 4> four = wide[words[7] % 21];
  return bytes[seed % 301] + (four.x ^ four.y * four.z) + walk(words, seed >> 8, seed % 3);
}

// Small enough for registers, which are then chosen by M0 or by comparisons.
BOTH u32 with_registers(u32 value, u32 uniform) {
  Vector<u32, 16> values;
  for (int n = 0; n < 16; ++n) values[n] = value * (n + 3);
  values[uniform % 16] = 5;
  return values[uniform / 16 % 16] + values[3];
}

__global__ void __launch_bounds__(kGroup) private_memory(u32* results) {
  const u32 i = blockIdx.x * kGroup + threadIdx.x;
  results[i] = with_arrays(i) + with_registers(i, blockIdx.x * 77);
}

// No result depends on the order of the updates: the reals are small whole numbers.
struct Totals {
  u32 sum, bits, least, wrapped, swaps;
  i32 most;
  float real, highest;
  u64 wide;
  double precise;
};

constexpr Totals kStart = {0, 0, ~0u, 0, 0, INT32_MIN, 0, -1e9f, 0, 0};

BOTH u32 value_of(u32 i) { return i * 2654435761u >> 3; }

static void add_to(Totals& t, u32 value) {
  t.sum += value, t.bits ^= value, t.least = std::min(t.least, value);
  t.wrapped = (t.wrapped + 1) % 7, t.swaps += 3, t.most = std::max(t.most, i32(value << 3));
  t.real += value % 100, t.highest = std::max(t.highest, float(i16(value)));
  t.wide += u64{value} << 9, t.precise += value;
}

__device__ __forceinline__ void add_atomically(Totals& t, u32 value) {
  constexpr int kOrder = __ATOMIC_RELAXED, kScope = __HIP_MEMORY_SCOPE_AGENT;
  atomicAdd(&t.sum, value), atomicXor(&t.bits, value), atomicMin(&t.least, value);
  atomicInc(&t.wrapped, 6), atomicMax(&t.most, i32(value << 3));
  for (u32 seen = 0, found; (found = atomicCAS(&t.swaps, seen, seen + 3)) != seen;) seen = found;
  unsafeAtomicAdd(&t.real, float(value % 100));
  __hip_atomic_fetch_max(&t.highest, float(i16(value)), kOrder, kScope);
  __hip_atomic_fetch_add(&t.wide, u64{value} << 9, kOrder, kScope);
  __hip_atomic_fetch_add(&t.precise, double(value), kOrder, kScope);
}

// Enough workgroups that several threads of the host update `all` at once.
__global__ void __launch_bounds__(kGroup) count(Totals* groups, Totals* all) {
  __shared__ Totals mine;
  if (threadIdx.x == 0) mine = Totals(kStart);
  __syncthreads();
  const u32 value = value_of(blockIdx.x * kGroup + threadIdx.x);
  add_atomically(mine, value);
  add_atomically(*all, value);
  __syncthreads();
  if (threadIdx.x == 0) groups[blockIdx.x] = mine;
}

// rocPRIM's scans pass a flag and a value between workgroups in one plain access of 8 or 16 bytes.
template <int Words>
__global__ void __launch_bounds__(kGroup) tear(volatile Vector<u32, Words>* place, u32* torn) {
  for (u32 n = 0; n < 20; ++n) {
    *place = Vector<u32, Words>(blockIdx.x + n);
    const Vector<u32, Words> seen = *place;
    if (seen[0] != seen[Words - 1]) *torn = Words;
  }
}

int main(int argc, char** argv) {
  // The compiler cannot tell how deep `walk` goes.
  if (hipDeviceSetLimit(hipLimitStackSize, argc > 1 ? atoi(argv[1]) : 8192)) return 2;
  Score score;
  u32* const results = shared<u32>(kItems);
  private_memory<<<8, kGroup>>>(results);
  finish();
  for (u32 i = 0; i < 8 * kGroup; ++i)
    score.compare("private", i, results[i], with_arrays(i) + with_registers(i, i / kGroup * 77));

  const auto compare = [&](const char* name, const Totals& got, const Totals& expected) {
    for (u32 n = 0; n < sizeof(Totals) / 4; ++n)
      score.compare(name, n, ((const u32*)&got)[n], ((const u32*)&expected)[n]);
  };
  Totals *const groups = shared<Totals>(kGroups), *const all = shared<Totals>(), expected = kStart;
  *all = kStart;
  count<<<kGroups, kGroup>>>(groups, all);
  finish();
  for (int group = 0; group < kGroups; ++group) {
    Totals own = kStart;
    for (int i = group * kGroup; i < (group + 1) * kGroup; ++i)
      add_to(own, value_of(i)), add_to(expected, value_of(i));
    compare("LDS", groups[group], own);
  }
  compare("global", *all, expected);

  *results = 0;
  tear<2><<<kGroups, kGroup>>>(shared<Vector<u32, 2>>(), results);
  tear<4><<<kGroups, kGroup>>>(shared<Vector<u32, 4>>(), results);
  finish();
  score.compare("words in a torn access", 0, *results, 0);
  return score.report();
}
