// The functions that a split library's imports are pointed at.

#include "loader.h"

#include <dlfcn.h>
#include <hip/hip_runtime_api.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "hip_kernel_loader.h"
#include "on_demand.h"
#include "problem.h"

// What the compiler passes to HIP for each compilation unit.
struct fat_binary_wrapper {
    uint32_t magic;
    uint32_t version;
    const void *bundle;
    const void *unused;
};
#define FAT_BINARY_MAGIC 0x48495046

void **__hipRegisterFatBinary(const struct fat_binary_wrapper *wrapper);
void __hipRegisterFunction(void **handle, const void *kernel, char *symbol, const char *name,
                           unsigned threads, void *thread, void *block, void *block_size,
                           void *grid_size, int *wave_size);

// Binds its caller to the HIP beside it, whatever other copy is loaded.
void rocm_compat_on_load(void);

// Only grows, and only from constructors, which the dynamic loader runs one at a time.
static struct library *_Atomic libraries;

// One bit per device. A launch on a device where every library has kernels costs one test.
static _Atomic uint64_t complete_devices, reported_devices;

static _Atomic bool used_hip, forked_after_use;

static void after_fork(void) { forked_after_use = used_hip; }

__attribute__((constructor)) static void start(void) {
    rocm_compat_on_load();
    pthread_atfork(NULL, NULL, after_fork);
}

EXPORT const char *hip_kernel_loader_fork_problem(void) {
    if (!forked_after_use) return NULL;
    return "This process was forked after its parent had started the GPU runtime, which does not "
           "survive a fork.\nFix: start the process with `spawn`; in Python, use "
           "multiprocessing.get_context(\"spawn\")";
}

static uint64_t bit(int device) { return device < 64 ? (uint64_t)1 << device : 0; }

// The newest first: a library that was unloaded may have left its address to another.
static struct library *library_at(const void *base) {
    struct library *library = libraries;
    while (library && library->base != base) library = library->next;
    return library;
}

static void **register_unit(const struct unit_wrapper *unit, bool on_demand) {
    const struct descriptor *host = (const void *)((const char *)unit + unit->distance_to_descriptor);
    Dl_info caller;
    dladdr(unit, &caller);
    if (host->format != PACK_FORMAT) {
        fprintf(stderr, "%s needs a newer kernel loader.\nFix: conda update hip-kernel-loader\n",
                caller.dli_fname);
        abort();
    }
    struct library *library = library_at(caller.dli_fbase);
    if (!library || memcmp(&library->descriptor, host, sizeof *host)) {
        library = library_open(caller.dli_fname, caller.dli_fbase, host, on_demand);
        library->next = libraries;
        libraries = library;
        complete_devices = 0;
    }
    struct fat_binary_wrapper *wrapper = must_have(malloc(sizeof *wrapper));
    *wrapper = (struct fat_binary_wrapper){FAT_BINARY_MAGIC, 1, library->bundles[unit->unit], NULL};
    void **handle = __hipRegisterFatBinary(wrapper);
    if (on_demand) on_demand_add_unit(handle, library, unit->unit);
    return handle;
}

EXPORT void **hip_kernel_loader_register(const struct unit_wrapper *unit) {
    return register_unit(unit, false);
}

// For a library that does nothing with its kernels but launch them. HIP must then not look at a
// bundle before the launch, which HIP 6 does, and any HIP with this variable.
EXPORT void **hip_kernel_loader_register_on_demand(const struct unit_wrapper *unit) {
    return register_unit(unit, HIP_VERSION_MAJOR >= 7 && !getenv("HIP_ENABLE_DEFERRED_LOADING"));
}

EXPORT void hip_kernel_loader_register_kernel(void **handle, const void *kernel, char *symbol,
                                              const char *name, unsigned threads, void *thread,
                                              void *block, void *block_size, void *grid_size,
                                              int *wave_size) {
    on_demand_add_kernel(handle, kernel);
    __hipRegisterFunction(handle, kernel, symbol, name, threads, thread, block, block_size,
                          grid_size, wave_size);
}

static const char *problem_on(const struct library *library, int device) {
    hipDeviceProp_t properties;
    // A device that HIP cannot describe fails in HIP's own words.
    if (!library || hipGetDeviceProperties(&properties, device) != hipSuccess) return NULL;
    used_hip = true;
    return library_problem(library, properties);
}

EXPORT const char *hip_kernel_loader_problem(const void *address, int device) {
    if (forked_after_use) return hip_kernel_loader_fork_problem();
    Dl_info owner;
    return dladdr(address, &owner) ? problem_on(library_at(owner.dli_fbase), device) : NULL;
}

static bool is_complete(int device) {
    if (complete_devices & bit(device)) return true;
    for (const struct library *library = libraries; library; library = library->next)
        if (problem_on(library, device)) return false;
    complete_devices |= bit(device);
    return true;
}

bool has_refused(void) { return reported_devices; }

bool can_launch(const void *address) {
    int device;
    if (hipGetDevice(&device) != hipSuccess || (!forked_after_use && is_complete(device))) return true;
    const char *problem = hip_kernel_loader_problem(address, device);
    if (problem && !(atomic_fetch_or(&reported_devices, bit(device)) & bit(device)))
        fprintf(stderr, "%s\n", problem);
    return !problem;
}

EXPORT hipError_t hip_kernel_loader_launch(const void *kernel, dim3 grid, dim3 block,
                                           void **arguments, size_t shared, hipStream_t stream) {
    if (on_demand_unpack(kernel)) complete_devices = 0;
    // HIP crashes on a kernel with no code. On a null one it fails, and keeps the error
    // for hipGetLastError, which is all that a <<<>>> launch has.
    return hipLaunchKernel(can_launch(kernel) ? kernel : NULL, grid, block, arguments, shared,
                           stream);
}
