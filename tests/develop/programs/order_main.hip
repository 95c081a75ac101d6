// Counts the wrong indices from the kernel of order.hip, as linked or, given its file, from hipRTC.

#include <hip/hip_runtime.h>
#include <hip/hiprtc.h>

#include <algorithm>
#include <cstdio>
#include <fstream>
#include <string>

#include "order.hip"

constexpr int kThreads = 256;

template <class T>
T* shared(int count) {
  T* memory;
  return hipMallocManaged(&memory, count * sizeof(T)) ? nullptr : memory;
}

bool compile_and_launch(const char* file, void** arguments) {
  std::string source, code;
  std::getline(std::ifstream(file), source, '\0');
  hiprtcProgram program;
  size_t size;
  if (hiprtcCreateProgram(&program, source.c_str(), "order.hip", 0, nullptr, nullptr) ||
      hiprtcCompileProgram(program, 0, nullptr) || hiprtcGetCodeSize(program, &size))
    return false;
  code.resize(size);
  hipModule_t module;
  hipFunction_t kernel;
  return !hiprtcGetCode(program, code.data()) && !hipModuleLoadData(&module, code.data()) &&
         !hipModuleGetFunction(&kernel, module, "order") &&
         !hipModuleLaunchKernel(kernel, 1, 1, 1, kThreads, 1, 1, 0, nullptr, arguments, nullptr);
}

int main(int argc, char** argv) {
  auto rows = shared<unsigned long>(4 * kThreads);
  auto values = shared<float>(4 * kThreads);
  auto indices = shared<Four>(kThreads);
  auto counts = shared<int>(kThreads);
  for (int i = 0; i < 4 * kThreads; i++) rows[i] = rand() % 2, values[i] = rand() % 1000;
  for (int i = 0; i < kThreads; i++) indices[i] = Four{0, 1, 2, 3}, counts[i] = 4;
  void* arguments[] = {&rows, &values, &indices, &counts};
  if (argc < 2) order<<<1, kThreads>>>(rows, values, indices, counts);
  else if (!compile_and_launch(argv[1], arguments)) return 1;
  if (hipDeviceSynchronize()) return 1;

  int wrong = 0;
  for (int i = 0; i < kThreads; i++) {
    auto key = [&](int j) { return std::pair(rows[4 * i + j], values[4 * i + j]); };
    int wanted[] = {0, 1, 2, 3};
    std::stable_sort(wanted, wanted + 4, [&](int a, int b) { return key(a) < key(b); });
    for (int j = 0; j < 4; j++) wrong += indices[i][j] != wanted[j];
  }
  std::printf("%d wrong\n", wrong);
}
