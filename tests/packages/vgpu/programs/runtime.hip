// Uses HIP as an application would. The argument names the case; a wrong result gives exit code 1.

#include <dlfcn.h>
#include <fcntl.h>
#include <hip/hip_runtime.h>
#include <sys/ioctl.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <numeric>
#include <string>
#include <vector>

#define OK(call) expect((call) == hipSuccess, #call)

static void expect(bool holds, const char* what) {
  if (holds) return;
  printf("failed: %s\n", what);
  exit(1);
}

extern "C" __global__ void saxpy(int n, float a, const float* x, float* y) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] += a * x[i];
}

extern "C" __global__ void unimplemented() { asm volatile("s_ttracedata"); }

extern "C" __global__ void endless() {
  for (;;) asm volatile("v_mov_b32 v1, 0" ::: "v1");
}

// One wave waits at a barrier for another that sleeps.
extern "C" __global__ void stuck() {
  while (threadIdx.x >= 64) __builtin_amdgcn_s_sleep(1);
  __syncthreads();
}

// Compilers seldom emit a pair whose second half reads what the first one writes.
extern "C" __global__ void dual_swap(int* pair) {
#ifdef __GFX11__
  asm volatile("v_dual_mov_b32 v10, v11 :: v_dual_mov_b32 v11, v10"
               : "+{v10}"(pair[0]), "+{v11}"(pair[1]));
#endif
}

extern "C" __global__ void load_high_half(unsigned* words) {
#ifdef __GFX9__
  asm volatile("global_load_short_d16_hi %0, %1, off\ns_waitcnt vmcnt(0)"
               : "+v"(words[0])
               : "v"(words + 1));
#endif
}

template <class T>
static T* upload(const std::vector<T>& values) {
  T* device;
  OK(hipMalloc(&device, values.size() * sizeof(T)));
  OK(hipMemcpy(device, values.data(), values.size() * sizeof(T), hipMemcpyHostToDevice));
  return device;
}

template <class T>
static std::vector<T> download(const T* device, size_t count) {
  std::vector<T> values(count);
  OK(hipMemcpy(values.data(), device, count * sizeof(T), hipMemcpyDeviceToHost));
  return values;
}

static void each_gpu() {
  int count;
  OK(hipGetDeviceCount(&count));
  for (int device = 0; device < count; ++device) {
    hipDeviceProp_t properties;
    OK(hipGetDeviceProperties(&properties, device));
    OK(hipSetDevice(device));
    std::vector<float> x(1000);
    std::iota(x.begin(), x.end(), 0);
    float* y = upload(std::vector<float>(x.size(), 1));
    saxpy<<<4, 256>>>(x.size(), 2, upload(x), y);
    printf("%s, %s, %g\n", properties.name, properties.gcnArchName, download(y, x.size()).back());
  }
}

// Sizes on both sides of the point where HIP pins the host's memory, at odd addresses.
static void copies() {
  for (const size_t size : {37u, 70'001u, 5'000'003u}) {
    std::vector<unsigned char> bytes(size);
    for (size_t i = 0; i < size; ++i) bytes[i] = i * 2654435761u >> 13;
    unsigned char *first = upload(bytes), *second = upload(bytes);
    OK(hipMemcpy(second + 1, first + 4, size - 4, hipMemcpyDeviceToDevice));
    memmove(&bytes[1], &bytes[4], size - 4);
    OK(hipMemset(second + 3, 0xa5, size / 2));
    memset(&bytes[3], 0xa5, size / 2);
    expect(download(second, size) == bytes, "copy and fill");
    OK(hipFree(first));
    OK(hipFree(second));
  }
}

// Prints how a copy arrived, for each way of making one between GPU 0 and the last GPU.
static void peer_copies(bool enable_access) {
  int count;
  OK(hipGetDeviceCount(&count));
  for (const auto& [from, to] : {std::pair{0, count - 1}, {count - 1, 0}}) {
    OK(hipSetDevice(from));
    if (enable_access) OK(hipDeviceEnablePeerAccess(to, 0));
    hipStream_t stream;
    OK(hipStreamCreate(&stream));
    for (const size_t size : {40u, 1'200'003u}) {
      std::vector<unsigned char> bytes(size);
      for (size_t i = 0; i < size; ++i) bytes[i] = i * 2654435761u >> 13;
      const unsigned char* source = upload(bytes);
      const auto report = [&, from = from, to = to](const char* way, const auto& copy) {
        OK(hipSetDevice(to));
        unsigned char* target = upload(std::vector<unsigned char>(size, 1));
        OK(hipSetDevice(from));
        OK(copy(target, from, to));
        OK(hipDeviceSynchronize());
        OK(hipSetDevice(to));
        printf("%s %s\n", way, download(target, size) == bytes ? "right" : "wrong");
        OK(hipSetDevice(from));
      };
      report("hipMemcpyPeer", [&](void* target, int from, int to) {
        return hipMemcpyPeer(target, to, source, from, size);
      });
      report("hipMemcpyPeerAsync", [&](void* target, int from, int to) {
        return hipMemcpyPeerAsync(target, to, source, from, size, stream);
      });
      report("hipMemcpyAsync", [&](void* target, int, int) {
        return hipMemcpyAsync(target, source, size, hipMemcpyDeviceToDevice, stream);
      });
      report("host", [&](void* target, int, int to) {
        const auto staged = download(source, size);
        OK(hipSetDevice(to));
        return hipMemcpy(target, staged.data(), size, hipMemcpyHostToDevice);
      });
    }
  }
}

// Prints how many of saxpy's results are wrong on each GPU.
static void count_wrong() {
  int count;
  OK(hipGetDeviceCount(&count));
  for (int device = 0; device < count; ++device) {
    OK(hipSetDevice(device));
    const std::vector<float> ones(1000, 1);
    float* y = upload(ones);
    saxpy<<<4, 256>>>(ones.size(), 2, upload(ones), y);
    const auto results = download(y, ones.size());
    printf("%td\n", std::count_if(results.begin(), results.end(), [](float y) { return y != 3; }));
    fflush(stdout);
  }
}

static void graph() {
  float *x = upload(std::vector<float>(64, 1)), *y = upload(std::vector<float>(64, 0));
  hipStream_t stream;
  hipGraph_t graph;
  hipGraphExec_t executable;
  hipEvent_t start, end;
  OK(hipStreamCreate(&stream));
  OK(hipEventCreate(&start));
  OK(hipEventCreate(&end));
  OK(hipStreamBeginCapture(stream, hipStreamCaptureModeRelaxed));
  for (int i = 0; i < 100; ++i) saxpy<<<1, 64, 0, stream>>>(64, 1, x, y);
  OK(hipStreamEndCapture(stream, &graph));
  OK(hipGraphInstantiate(&executable, graph, nullptr, nullptr, 0));
  OK(hipEventRecord(start, stream));
  // Enough packets to go round the ring.
  for (int i = 0; i < 200; ++i) OK(hipGraphLaunch(executable, stream));
  OK(hipEventRecord(end, stream));
  OK(hipStreamWaitEvent(nullptr, end, 0));
  expect(download(y, 64).back() == 20'000, "every launch ran");
  float milliseconds;
  OK(hipEventElapsedTime(&milliseconds, start, end));
  expect(milliseconds > 0 && milliseconds < 60'000, "time passes");
}

static void swap() {
  int* pair = upload<int>({1, 2});
  dual_swap<<<1, 1>>>(pair);
  expect(download(pair, 2) == std::vector{2, 1}, "swapped");
}

static void half_load() {
  unsigned* words = upload<unsigned>({0x11112222, 0x3333});
  load_high_half<<<1, 1>>>(words);
  printf("%x\n", download(words, 1)[0]);
}

// The runtime has asked for the mode by then, and goes on choosing code for the old one.
static void switch_xnack_on_late() {
  int mode = 1;
  OK(hipInit(0));
  expect(ioctl(open("/dev/kfd", O_RDWR), _IOWR('K', 0x21, int), &mode) == 0, "XNACK is on");
  each_gpu();
}

// ROCR's own kernels, which HIP uses only for some sizes and kinds of memory.
static void rocr_kernels() {
  std::vector<uint32_t> words(1001, 7);
  uint32_t* device = upload(words);
  const auto fill = reinterpret_cast<int (*)(void*, uint32_t, size_t)>(
      dlsym(RTLD_DEFAULT, "hsa_amd_memory_fill"));
  const auto copy =
      reinterpret_cast<int (*)(void*, const void*, size_t)>(dlsym(RTLD_DEFAULT, "hsa_memory_copy"));
  expect(fill(device + 1, 0x01020304, 999) == 0, "fill");
  std::fill_n(&words[1], 999, 0x01020304);
  for (const int misalignment : {0, 1}) {
    std::vector<char> host(4005);
    expect(copy(&host[misalignment], device, 4004) == 0, "copy");
    expect(memcmp(&host[misalignment], words.data(), 4004) == 0, "filled and copied");
  }
}

static float* one() { return upload<float>({1}); }

int main(int, char** argv) {
  const std::string name = argv[1];
  void* memory;
  if (name == "each-gpu") each_gpu();
  if (name == "copies") copies();
  if (name == "peer-copies") peer_copies(false);
  if (name == "enabled-peer-copies") peer_copies(true);
  if (name == "count-wrong") count_wrong();
  if (name == "graph") graph();
  if (name == "swap") swap();
  if (name == "half-load") half_load();
  if (name == "late-xnack") switch_xnack_on_late();
  if (name == "rocr-kernels") rocr_kernels();
  if (name == "unimplemented") unimplemented<<<1, 1>>>();
  if (name == "endless") endless<<<100, 64>>>();
  if (name == "stuck") stuck<<<1, 128>>>();
  if (name == "overrun") saxpy<<<1 << 20, 256>>>(1 << 28, 0, one(), one());
  if (name == "null-pointer") saxpy<<<1, 1>>>(1, 1, nullptr, nullptr);
  if (name == "allocate") return puts(hipGetErrorName(hipMalloc(&memory, 1 << 20))) < 0;
  OK(hipDeviceSynchronize());
}
