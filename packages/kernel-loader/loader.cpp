// The functions that a split library's imports are pointed at. They take no lock, which a fork
// could leave held.

#include "loader.h"

#include <hip/hip_runtime_api.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <stdexcept>

#include "problem.h"

#pragma GCC visibility push(default)
#include "hip_kernel_loader.h"

extern "C" void **__hipRegisterFatBinary(const FatBinary *unit);
#pragma GCC visibility pop

namespace {

// Only grows, and only from constructors, which the dynamic loader runs one at a time.
std::atomic<SplitLibrary *> libraries;
std::atomic<bool> refused;

__attribute__((constructor)) void start() { rocm_compat_bind(&libraries); }

const char *problem_on(SplitLibrary *library, int device) {
    if (!library || size_t(device) >= std::size(library->verdicts)) return nullptr;
    const std::string *verdict = library->verdicts[device];
    if (!verdict) {
        hipDeviceProp_t properties;
        // A device that HIP cannot describe fails in HIP's own words.
        if (hipGetDeviceProperties(&properties, device) != hipSuccess) return nullptr;
        library->verdicts[device] = verdict = new std::string(library_problem(*library, properties));
    }
    return verdict->empty() ? nullptr : verdict->c_str();
}

} // namespace

SplitLibrary *open_library(const Library &caller, const Descriptor &descriptor, const char *part) {
    const std::string path = plain_path(caller.path);
    auto [begin, end] = caller.extent();
    SplitLibrary *found = nullptr;
    for (SplitLibrary *each = libraries; each; each = each->next) {
        if (each->path == path && !memcmp(&each->descriptor, &descriptor, sizeof descriptor)) found = each;
        // One that was closed has left its place to this one.
        else if (each->begin < end && begin < each->end) each->end = nullptr;
    }
    if (!found) {
        found = new SplitLibrary(path, descriptor, part);
        found->next = libraries;
        libraries = found;
    }
    found->begin = begin;
    found->end = end;
    return found;
}

SplitLibrary *library_at(const void *address) {
    SplitLibrary *library = libraries;
    while (library && !(library->begin <= address && address < library->end)) library = library->next;
    return library;
}

void throw_refusal() { throw std::runtime_error("the GPU cannot be used, for the reason above"); }

bool has_refused() { return refused; }

bool can_launch(const void *address) {
    SplitLibrary *library = library_at(address);
    int device;
    const char *problem = hipGetDevice(&device) == hipSuccess ? problem_on(library, device) : nullptr;
    if (!problem) return true;
    refused = true;
    if (!library->reported[device].exchange(true)) std::fprintf(stderr, "%s\n", problem);
    return false;
}

bool is_refused(int device, const void *address) {
    int current;
    return hipGetDevice(&current) == hipSuccess && current == device && !can_launch(address);
}

const char *hip_kernel_loader_problem(const void *address, int device) {
    return problem_on(library_at(address), device);
}

int hip_kernel_loader_can_launch(const void *address) { return can_launch(address); }

EXPORT void **hip_kernel_loader_register(const UnitWrapper *unit) {
    auto descriptor = reinterpret_cast<const Descriptor *>(reinterpret_cast<const char *>(unit) +
                                                           unit->distance_to_descriptor);
    // A library's constructors register each of its units once, and finding it is slow.
    static const Descriptor *loading;
    static SplitLibrary *library;
    static uint32_t units_left;
    if (descriptor != loading || !units_left) {
        Process process;
        const Library &caller = process.holder(unit);
        if (descriptor->format != pack_format) {
            std::fprintf(stderr, "%s was split for another kernel loader.\nFix: conda update --all\n",
                         caller.path.c_str());
            std::abort();
        }
        loading = descriptor, library = open_library(caller, *descriptor), units_left = descriptor->unit_count;
    }
    units_left--;
    return __hipRegisterFatBinary(&library->fat_binaries[unit->unit]);
}

// A GPU may be refused beside another of the same target, for which HIP has the code.
EXPORT hipError_t hip_kernel_loader_launch(const void *kernel, dim3 grid, dim3 block, void **arguments,
                                           size_t shared, hipStream_t stream) {
    // On a null kernel HIP fails, and keeps the error for hipGetLastError, which is all that a
    // <<<>>> launch has.
    return hipLaunchKernel(can_launch(kernel) ? kernel : nullptr, grid, block, arguments, shared, stream);
}
