// What a kernel asks of the host, and memory that the runtime maps itself.

#include <cassert>
#include <string>

#include "oracle.h"

#define OK(call) \
  if (const int status = call) printf("%s gave %d\n", #call, status), exit(2)

__global__ void greet(int number) {
  if (threadIdx.x % 40 == 0)
    printf("block %u thread %u: %s %d %.2f %lx\n", blockIdx.x, threadIdx.x, "says", -number,
           number / 4.0, 1ul << 40);
}

__global__ void insist(int number) {
  printf("about to check\n");
  assert(number == threadIdx.x);
}

// Each thread leaves a block of another size, for the next kernel to read and free.
__global__ void take(u32** blocks, u32 words) {
  const u32 count = words + 7 * threadIdx.x;
  u32* block = blocks[threadIdx.x] = static_cast<u32*>(malloc(4 * count));
  if (block) block[0] = threadIdx.x, block[count - 1] = count;
}

__global__ void give_back(u32** blocks, u32 words, u32* sums) {
  u32* block = blocks[threadIdx.x];
  sums[threadIdx.x] = block ? block[0] + block[words + 7 * threadIdx.x - 1] : 0;
  free(block);
}

__global__ void count_up(u32* words, u32 from) { words[threadIdx.x] = from + threadIdx.x; }

__global__ void read_four(const u32* words, u32* copy) {
  using Unaligned = Vector<u32, 4> __attribute__((aligned(4)));
  *reinterpret_cast<Unaligned*>(copy) = *reinterpret_cast<const Unaligned*>(words);
}

__global__ void wait_a_while(u64* ticks) {
  const u64 start = wall_clock64(), cycles = clock64();
  while (u64(wall_clock64()) < start + 1000 || u64(clock64()) == cycles) {
  }
  *ticks = wall_clock64() - start;
}

void heap(Score& score) {
  u32 **blocks = shared<u32*>(70), *sums = shared<u32>(70);
  // The larger ones do not fit in the heap's slabs, and come from the host.
  for (const u32 words : {2, 2000}) {
    take<<<1, 70>>>(blocks, words);
    give_back<<<1, 70>>>(blocks, words, sums);
    finish();
    for (u32 i = 0; i < 70; ++i) score.compare("malloc", i, sums[i], words + 8 * i);
  }
}

void pool(Score& score) {
  hipStream_t stream;
  OK(hipStreamCreate(&stream));
  u32* copy = shared<u32>(64);
  for (const u32 megabytes : {1, 100, 1, 3}) {
    u32* words;
    OK(hipMallocAsync(&words, megabytes << 20, stream));
    u32* last = words + (megabytes << 18) - 64;
    count_up<<<1, 64, 0, stream>>>(last, megabytes);
    OK(hipMemcpyAsync(copy, last, 256, hipMemcpyDefault, stream));
    OK(hipFreeAsync(words, stream));
    OK(hipStreamSynchronize(stream));
    for (u32 i = 0; i < 64; ++i) score.compare("hipMallocAsync", i, copy[i], megabytes + i);
  }
}

// One buffer at two neighbouring addresses, and a load across their border.
void mapped(Score& score, bool unmap_first) {
  constexpr size_t kBytes = 2 << 20;
  hipMemAllocationProp kind{};
  kind.type = hipMemAllocationTypePinned;
  kind.location.type = hipMemLocationTypeDevice;
  const hipMemAccessDesc access{kind.location, hipMemAccessFlagsProtReadWrite};
  hipMemGenericAllocationHandle_t buffer;
  void* start;
  OK(hipMemCreate(&buffer, kBytes, &kind, 0));
  OK(hipMemAddressReserve(&start, 2 * kBytes, 0, nullptr, 0));
  u32 *first = static_cast<u32*>(start), *second = first + kBytes / 4, *copy = shared<u32>(4);
  for (u32* place : {first, second}) OK(hipMemMap(place, kBytes, 0, buffer, 0));
  for (u32* place : {first, second}) OK(hipMemSetAccess(place, kBytes, &access, 1));
  count_up<<<1, 2>>>(second - 2, 10);
  count_up<<<1, 2>>>(first, 12);
  finish();
  if (unmap_first) OK(hipMemUnmap(second, kBytes));
  read_four<<<1, 1>>>(second - 2, copy);
  finish();
  for (u32 i = 0; i < 4; ++i) score.compare("hipMemMap", i, copy[i], 10 + i);
}

// Hints for parts of an array, which a kernel then reads across their border.
void managed(Score& score, bool free_first) {
  constexpr size_t kHalf = 1 << 20;
  u32 *words, *copy = shared<u32>(4);
  OK(hipMallocManaged(&words, 2 * kHalf));
  u32* second = words + kHalf / 4;
  OK(hipMemAdvise(words, kHalf, hipMemAdviseSetReadMostly, 0));
  OK(hipMemPrefetchAsync(second, kHalf, 0));
  count_up<<<1, 4>>>(second - 2, 10);
  finish();
  const auto attribute = [](hipMemRangeAttribute which, const u32* start, size_t bytes) {
    int value;
    OK(hipMemRangeGetAttribute(&value, sizeof value, which, start, bytes));
    return value;
  };
  constexpr auto kReadMostly = hipMemRangeAttributeReadMostly;
  constexpr auto kPrefetched = hipMemRangeAttributeLastPrefetchLocation;
  score.compare("read mostly", 0, attribute(kReadMostly, words, kHalf), 1);
  score.compare("read mostly", 1, attribute(kReadMostly, words, 2 * kHalf), 0);
  score.compare("prefetched", 0, attribute(kPrefetched, second, kHalf), 0);
  score.compare("prefetched", 1, attribute(kPrefetched, words, kHalf) == hipInvalidDeviceId, true);
  if (free_first) OK(hipFree(words));
  read_four<<<1, 1>>>(second - 2, copy);
  finish();
  for (u32 i = 0; i < 4; ++i) score.compare("hipMallocManaged", i, copy[i], 10 + i);
}

int main(int, char** arguments) {
  const std::string what = arguments[1];
  if (what == "printf") return greet<<<2, 70>>>(7), hipDeviceSynchronize();
  if (what == "assert") return insist<<<1, 1>>>(atoi(arguments[2])), hipDeviceSynchronize();
  Score score;
  if (what == "malloc") heap(score);
  if (what == "pool") pool(score);
  if (what == "mapped" || what == "unmapped") mapped(score, what == "unmapped");
  if (what == "managed" || what == "freed") managed(score, what == "freed");
  if (what == "clock") {
    u64* ticks = shared<u64>();
    wait_a_while<<<1, 1>>>(ticks);
    finish();
    score.compare("clock", 0, *ticks >= 1000 && *ticks < 1e10, true);
  }
  return score.report();
}
