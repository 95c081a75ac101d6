#include <hip/hip_runtime_api.h>
#include <hip/hiprtc.h>

#include <cmath>
#include <cstdio>
#include <string>

#define QUOTED(x) #x
#define TEXT(x) QUOTED(x)

// sinf comes from the device libraries.
const char* kSource = R"(
#include <hip/hip_fp16.h>
#include <hip/hip_runtime.h>
#include <float.h>
#include <limits.h>
#include <stddef.h>
#include <cstdint>
#include <type_traits>
static_assert(_GLIBCXX_RELEASE == )" TEXT(_GLIBCXX_RELEASE) R"(, "these are not hipcc's headers");
extern "C" __global__ void sine(float* x) { *x = __half2float(__float2half(sinf(*x))); }
)";

int main() {
  hiprtcProgram program;
  if (hiprtcCreateProgram(&program, kSource, "sine.hip", 0, nullptr, nullptr)) return 1;
  size_t size = 0;
  if (hiprtcCompileProgram(program, 0, nullptr)) {
    hiprtcGetProgramLogSize(program, &size);
    std::string log(size, 0);
    hiprtcGetProgramLog(program, log.data());
    std::puts(log.c_str());
    return 1;
  }
  hiprtcGetCodeSize(program, &size);
  std::string code(size, 0);
  hiprtcGetCode(program, code.data());

  hipModule_t module;
  hipFunction_t sine;
  if (hipModuleLoadData(&module, code.data()) || hipModuleGetFunction(&sine, module, "sine")) return 1;
  float x = M_PI / 6, *on_gpu;
  void* arguments[] = {&on_gpu};
  if (hipMalloc(&on_gpu, sizeof x) || hipMemcpy(on_gpu, &x, sizeof x, hipMemcpyDefault)) return 1;
  if (hipModuleLaunchKernel(sine, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr)) return 1;
  if (hipMemcpy(&x, on_gpu, sizeof x, hipMemcpyDefault)) return 1;
  std::printf("sine %g\n", x);
}
