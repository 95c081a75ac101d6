// rocFFT compiles a plan's kernels itself, so they pass through no pack and no hipLaunchKernel.

#include <hip/hip_runtime_api.h>

#include <cstring>
#include <thread>
#include <typeinfo>

#include "loader.h"

using Work = std::unique_ptr<std::thread::_State>;

// The private member through which std::thread's constructor starts one.
void start_thread(std::thread *, Work, void (*)()) asm(
    "_ZNSt6thread15_M_start_threadESt10unique_ptrINS_6_StateESt14default_deleteIS1_EEPFvvE");

// A plan has a detached thread compile each kernel, and returns when the first fails. The others
// would crash the process as it ends, so none starts for a GPU that will be refused.
EXPORT void hip_kernel_loader_start_thread(std::thread *thread, Work work, void (*depend)()) {
    if (std::strstr(typeid(*work).name(), "runtime_compile") && !can_launch(CALLER)) throw_refusal();
    start_thread(thread, std::move(work), depend);
}

EXPORT hipError_t hip_kernel_loader_load_module(hipModule_t *module, const void *code) {
    return can_launch(CALLER) ? hipModuleLoadData(module, code) : hipErrorNoBinaryForGpu;
}
