// Turns HIP's crashes on missing code or memory, and its launches of part of a grid, into errors. Each of HIP's
// functions jumps through a table that AMD keeps for tools, and the guard replaces some entries: docs/internals.md.

#include <cstring>
#include <tuple>
#include <utility>

#include "explain.h"
#include "full_gpu.h"
#include "grid_limit.h"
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

// HIP keeps the error for hipGetLastError, which is all that a <<<>>> launch has.
hipError_t fail_for_memory() {
    void *nothing;
    return runtime.hipMalloc_fn(&nothing, SIZE_MAX / 2);
}

// On the current device.
hipError_t look_up(const void *kernel) {
    hipFunction_t function;
    if (ran_out_of_memory(kernel)) return hipErrorOutOfMemory;
    hipError_t status = runtime.hipGetFuncBySymbol_fn(&function, kernel);
    if (status) explain_missing_code(kernel);
    return status && ran_out_of_memory(kernel) ? hipErrorOutOfMemory : status;
}

// Where it cannot get a kernel's code, HIP 7 takes the kernel's address for a hipFunction_t, and
// crashes. On a null kernel it fails.
template <class Launch> hipError_t if_it_has_code(const void *kernel, hipStream_t stream, Launch launch) {
    int current;
    // What has no name is a hipFunction_t, or a mistake for HIP to judge.
    if (!runtime.hipKernelNameRefByPtr_fn(kernel, stream) || runtime.hipGetDevice_fn(&current)) return launch(kernel);
    int device = device_of(stream);
    if (device < 0 || (device != current && runtime.hipSetDevice_fn(device))) return launch(kernel);
    hipError_t status = look_up(kernel);
    if (device != current) (void)runtime.hipSetDevice_fn(current);
    return status == hipErrorOutOfMemory ? fail_for_memory() : launch(status ? nullptr : kernel);
}

template <auto entry, class... Rest>
hipError_t launch(const void *kernel, dim3 grid, dim3 block, void **arguments, size_t shared, hipStream_t stream,
                  Rest... rest) {
    return if_it_has_code(kernel, stream, [&](const void *checked) {
        return (runtime.*entry)(checked, grid, block, arguments, shared, stream, rest...);
    });
}

const void *address_in(const void *argument) { return argument; }
const void *address_in(const hipKernelNodeParams *node) { return node ? node->func : nullptr; }

// For a call that fails by itself. Its argument number `subject` names a kernel or a device variable.
template <auto entry, size_t subject, class... Arguments> hipError_t explained(Arguments... arguments) {
    const void *address = address_in(std::get<subject>(std::tuple(arguments...)));
    if (ran_out_of_memory(address)) return fail_for_memory();
    hipError_t status = (runtime.*entry)(arguments...);
    for (auto no_code : {hipErrorInvalidDeviceFunction, hipErrorInvalidImage, hipErrorNoBinaryForGpu,
                         hipErrorInvalidKernelFile})
        if (status == no_code) explain_missing_code(address);
    return ran_out_of_memory(address) ? fail_for_memory() : status;
}

// Its sizes count threads, and not workgroups.
template <auto entry, class... Rest>
hipError_t launch_threads(hipFunction_t kernel, uint32_t x, uint32_t y, uint32_t z, uint32_t block_x, uint32_t block_y,
                          uint32_t block_z, size_t shared, hipStream_t stream, Rest... rest) {
    const auto groups = [](uint64_t threads, uint32_t block) { return block ? (threads + block - 1) / block : 0; };
    if (wraps_around(dim3(1, groups(y, block_y), groups(z, block_z)), stream)) return hipErrorInvalidConfiguration;
    return (runtime.*entry)(kernel, x, y, z, block_x, block_y, block_z, shared, stream, rest...);
}

bool is_too_large(const hipKernelNodeParams *node) { return node && wraps_around(node->gridDim, nullptr); }
bool is_too_large(const hipGraphNodeParams *node) {
    return node && node->type == hipGraphNodeTypeKernel && is_too_large(&node->kernel);
}

// For a call whose last argument describes a node of a graph.
template <auto entry, class... Arguments> hipError_t set_node(Arguments... arguments) {
    if (is_too_large(std::get<sizeof...(arguments) - 1>(std::tuple(arguments...)))) return hipErrorInvalidConfiguration;
    return (runtime.*entry)(arguments...);
}

// HIP 7 crashes as it cleans up after a stream for which the GPU had no memory.
template <auto entry, class... Arguments> hipError_t new_stream(Arguments... arguments) {
    return has_room_for_a_stream() ? (runtime.*entry)(arguments...) : fail_for_memory();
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
        return if_it_has_code(kernel, config ? config->stream : nullptr, [&](const void *checked) {
            return runtime.hipLaunchKernelExC_fn(config, checked, arguments);
        });
    };
    table.hipDrvLaunchKernelEx_fn = [](const HIP_LAUNCH_CONFIG *config, hipFunction_t kernel, void **arguments,
                                       void **extra) {
        if (config && wraps_around(dim3(1, config->gridDimY, config->gridDimZ), config->hStream))
            return hipErrorInvalidConfiguration;
        return runtime.hipDrvLaunchKernelEx_fn(config, kernel, arguments, extra);
    };
#endif
    GUARD(hipExtModuleLaunchKernel, launch_threads);
    GUARD(hipHccModuleLaunchKernel, launch_threads);
    GUARD(hipGraphAddNode, set_node);
    GUARD(hipGraphNodeSetParams, set_node);
    GUARD(hipGraphExecNodeSetParams, set_node);
    GUARD(hipGraphKernelNodeSetParams, set_node);
    GUARD(hipGraphExecKernelNodeSetParams, set_node);
    table.hipGraphAddKernelNode_fn = [](hipGraphNode_t *added, hipGraph_t graph, const hipGraphNode_t *before,
                                        size_t count, const hipKernelNodeParams *node) {
        if (is_too_large(node)) return hipErrorInvalidConfiguration;
        return explained<&HipDispatchTable::hipGraphAddKernelNode_fn, 4>(added, graph, before, count, node);
    };
    GUARD(hipStreamCreate, new_stream);
    GUARD(hipStreamCreateWithFlags, new_stream);
    GUARD(hipStreamCreateWithPriority, new_stream);
    GUARD(hipExtStreamCreateWithCUMask, new_stream);
    EXPLAIN(hipLaunchCooperativeKernel, 0);
    EXPLAIN(hipLaunchByPtr, 0);
    EXPLAIN(hipGetFuncBySymbol, 1);
    EXPLAIN(hipFuncGetAttributes, 1);
    EXPLAIN(hipFuncSetAttribute, 0);
    EXPLAIN(hipOccupancyMaxActiveBlocksPerMultiprocessor, 1);
    EXPLAIN(hipOccupancyMaxActiveBlocksPerMultiprocessorWithFlags, 1);
    EXPLAIN(hipOccupancyMaxPotentialBlockSize, 2);
    EXPLAIN(hipGetSymbolAddress, 1);
    EXPLAIN(hipGetSymbolSize, 1);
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
