#include <hip/hip_runtime_api.h>

#include <cstdio>

// Runs the kernel of square.hip from the file that it is given.
int main(int, char** files) {
  hipModule_t module;
  hipFunction_t square;
  if (hipModuleLoad(&module, files[1]) || hipModuleGetFunction(&square, module, "_Z6squarePi")) return 1;
  int x = 12, *on_gpu;
  void* arguments[] = {&on_gpu};
  if (hipMalloc(&on_gpu, sizeof x) || hipMemcpy(on_gpu, &x, sizeof x, hipMemcpyDefault)) return 1;
  if (hipModuleLaunchKernel(square, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr)) return 1;
  if (hipMemcpy(&x, on_gpu, sizeof x, hipMemcpyDefault)) return 1;
  std::printf("square %d\n", x);
}
