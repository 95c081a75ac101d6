// Turns HIP's crashes on missing code or memory into errors. Each of HIP's functions jumps through a table
// that AMD keeps for tools to step into, and the guard replaces some entries. See docs/hooks.md.

#include <cstring>
#include <tuple>
#include <utility>

#include "explain.h"
#include "full_gpu.h"
#include "hip.h"
#include "loaded.h"

extern "C" void rocm_compat_bind(const void *library);

namespace {

t___hipRegisterFatBinary register_unit;

// If HIP has started, it reads the unit at once, and returns null if any GPU lacks code; every use
// of that crashes. Asked again, it returns the unit as it does before it has started.
void **register_anyway(const void *unit) {
    void **handle = register_unit(unit);
    return handle ? handle : register_unit(unit);
}

// Where it cannot get a kernel's code, HIP 7 takes the kernel's address for a hipFunction_t, and
// crashes. On null it fails, and keeps the error for hipGetLastError.
const void *kernel_or_null(const void *kernel, hipStream_t stream) {
    int current;
    // What has no name is a hipFunction_t, or a mistake for HIP to judge.
    if (!runtime.hipKernelNameRefByPtr_fn(kernel, stream) || runtime.hipGetDevice_fn(&current)) return kernel;
    bool is_default = !stream || stream == hipStreamLegacy || stream == hipStreamPerThread;
    int device = is_default ? current : runtime.hipGetStreamDeviceId_fn(stream);
    if (device < 0 || (device != current && runtime.hipSetDevice_fn(device))) return kernel;
    hipFunction_t function;
    bool runnable = !ran_out_of_memory(kernel) && !runtime.hipGetFuncBySymbol_fn(&function, kernel);
    if (!runnable) explain_missing_code(kernel);
    if (device != current) (void)runtime.hipSetDevice_fn(current);
    return runnable ? kernel : nullptr;
}

template <auto entry, class... Rest>
hipError_t launch(const void *kernel, dim3 grid, dim3 block, void **arguments, size_t shared, hipStream_t stream,
                  Rest... rest) {
    return (runtime.*entry)(kernel_or_null(kernel, stream), grid, block, arguments, shared, stream, rest...);
}

// For a call that fails by itself. Its argument number `subject` is a kernel or a device variable.
template <auto entry, size_t subject, class... Arguments> hipError_t explained(Arguments... arguments) {
    const void *address = std::get<subject>(std::tuple(arguments...));
    if (ran_out_of_memory(address)) return hipErrorOutOfMemory;
    hipError_t status = (runtime.*entry)(arguments...);
    for (auto no_code : {hipErrorInvalidDeviceFunction, hipErrorInvalidImage, hipErrorNoBinaryForGpu,
                         hipErrorInvalidKernelFile})
        if (status == no_code) explain_missing_code(address);
    return status;
}

// HIP 7 crashes as it cleans up after a stream for which the GPU had no memory.
template <auto entry, class... Arguments> hipError_t new_stream(Arguments... arguments) {
    return has_room_for_a_stream() ? (runtime.*entry)(arguments...) : hipErrorOutOfMemory;
}

// Debian builds HIP without the library that would hand out the tables. But the first thing that
// each of its functions does is to call one that returns them. The recipe's test holds that true.
template <class Table> Table &table_of(const Library &hip, const char *function) {
    constexpr int call = 0xe8, longest_start = 16;
    auto code = static_cast<char *>(memchr(hip.lookup(function), call, longest_start));
    int32_t distance;
    memcpy(&distance, code + 1, sizeof distance);
    return *reinterpret_cast<Table *(*)()>(code + 1 + sizeof distance + distance)();
}

#define GUARD(name, by) table.name##_fn = by<&HipDispatchTable::name##_fn>
#define EXPLAIN(name, subject) table.name##_fn = explained<&HipDispatchTable::name##_fn, subject>

void step_into(HipDispatchTable &table) {
    runtime = table;
    GUARD(hipLaunchKernel, launch);
    GUARD(hipLaunchKernel_spt, launch);
    GUARD(hipExtLaunchKernel, launch);
#if HIP_VERSION_MAJOR >= 7
    table.hipLaunchKernelExC_fn = [](const hipLaunchConfig_t *config, const void *kernel, void **arguments) {
        return runtime.hipLaunchKernelExC_fn(config, config ? kernel_or_null(kernel, config->stream) : kernel,
                                             arguments);
    };
#endif
    GUARD(hipStreamCreate, new_stream);
    GUARD(hipStreamCreateWithFlags, new_stream);
    GUARD(hipStreamCreateWithPriority, new_stream);
    GUARD(hipExtStreamCreateWithCUMask, new_stream);
    EXPLAIN(hipLaunchCooperativeKernel, 0);
    EXPLAIN(hipFuncGetAttributes, 1);
    EXPLAIN(hipFuncSetAttribute, 0);
    EXPLAIN(hipOccupancyMaxActiveBlocksPerMultiprocessor, 1);
    EXPLAIN(hipOccupancyMaxActiveBlocksPerMultiprocessorWithFlags, 1);
    EXPLAIN(hipOccupancyMaxPotentialBlockSize, 2);
    EXPLAIN(hipGetSymbolAddress, 1);
    EXPLAIN(hipMemcpyFromSymbol, 1);
    EXPLAIN(hipMemcpyFromSymbolAsync, 1);
    EXPLAIN(hipMemcpyToSymbol, 0);
    EXPLAIN(hipMemcpyToSymbolAsync, 0);
}

} // namespace

// HIP calls this once it is bound, before its constructors. The name has HIP's major version, so
// that no other HIP's guard answers.
EXPORT void ON_LOAD() {
    rocm_compat_bind(CALLER);
    if (register_unit) return; // A second copy of this HIP stays as it is.
    Process process;
    const Library &hip = process.holder(CALLER);
    step_into(table_of<HipDispatchTable>(hip, "hipDeviceSynchronize"));
    auto &compiler = table_of<HipCompilerDispatchTable>(hip, "__hipUnregisterFatBinary");
    register_unit = std::exchange(compiler.__hipRegisterFatBinary_fn, register_anyway);
}
