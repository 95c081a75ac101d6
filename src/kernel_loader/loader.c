// The functions that a split library's imports are pointed at.

#include <dlfcn.h>
#include <hip/hip_runtime_api.h>
#include <link.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "hip_kernel_loader.h"
#include "library.h"

#define EXPORT __attribute__((visibility("default")))

// What the compiler passes to HIP for each compilation unit.
struct fat_binary_wrapper {
    uint32_t magic;
    uint32_t version;
    const void *bundle;
    const void *unused;
};
#define FAT_BINARY_MAGIC 0x48495046

void **__hipRegisterFatBinary(const struct fat_binary_wrapper *wrapper);

// Only grows, and only from constructors, which the dynamic loader runs one at a time.
static struct library *_Atomic libraries;

// One bit per device. A launch on a device where every library has kernels costs one test.
static _Atomic uint64_t complete_devices, reported_devices;

static uint64_t bit(int device) { return device < 64 ? (uint64_t)1 << device : 0; }

// The newest first: a library that was unloaded may have left its address to another.
static struct library *library_at(const void *base) {
    struct library *library = libraries;
    while (library && library->base != base) library = library->next;
    return library;
}

EXPORT void **hip_kernel_loader_register(const struct unit_wrapper *unit) {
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
        library = library_open(caller.dli_fname, caller.dli_fbase, host);
        library->next = libraries;
        libraries = library;
        complete_devices = 0;
    }
    struct fat_binary_wrapper *wrapper = must_have(malloc(sizeof *wrapper));
    *wrapper = (struct fat_binary_wrapper){FAT_BINARY_MAGIC, 1, library_bundle(library, unit->unit), NULL};
    return __hipRegisterFatBinary(wrapper);
}

static const char *problem_on(const struct library *library, int device) {
    hipDeviceProp_t properties;
    // A device that HIP cannot describe fails in HIP's own words.
    if (!library || hipGetDeviceProperties(&properties, device) != hipSuccess) return NULL;
    properties.gcnArchName[strcspn(properties.gcnArchName, ":")] = '\0';
    return library_problem(library, properties.gcnArchName, properties.name);
}

EXPORT const char *hip_kernel_loader_problem(const void *address, int device) {
    Dl_info owner;
    return dladdr(address, &owner) ? problem_on(library_at(owner.dli_fbase), device) : NULL;
}

// Whether the library that holds `address` can launch on the current device; says why not.
static bool can_launch(const void *address) {
    int device;
    if (hipGetDevice(&device) != hipSuccess || complete_devices & bit(device)) return true;
    const struct library *lacking = libraries;
    while (lacking && !problem_on(lacking, device)) lacking = lacking->next;
    if (!lacking) {
        complete_devices |= bit(device);
        return true;
    }
    const char *problem = hip_kernel_loader_problem(address, device);
    if (problem && !(atomic_fetch_or(&reported_devices, bit(device)) & bit(device)))
        fprintf(stderr, "%s\n", problem);
    return !problem;
}

EXPORT hipError_t hip_kernel_loader_launch(const void *kernel, dim3 grid, dim3 block,
                                           void **arguments, size_t shared, hipStream_t stream) {
    // HIP crashes on a kernel with no code. On a null one it fails, and keeps the error
    // for hipGetLastError, which is all that a <<<>>> launch has.
    return hipLaunchKernel(can_launch(kernel) ? kernel : NULL, grid, block, arguments, shared,
                           stream);
}

struct phdr_request {
    int (*callback)(struct dl_phdr_info *, size_t, void *);
    void *data;
    const void *base;
};

static int forward_if_caller(struct dl_phdr_info *object, size_t size, void *data) {
    const struct phdr_request *request = data;
    if ((const void *)object->dlpi_addr != request->base) return 0;
    return request->callback(object, size, request->data);
}

// rocBLAS takes its Tensile folder from the last loaded object with "rocblas." in its path,
// which may be another program's copy. So it is shown only itself.
EXPORT int hip_kernel_loader_iterate_phdr(int (*callback)(struct dl_phdr_info *, size_t, void *),
                                          void *data) {
    // It asks just before it reads that folder, and aborts if the GPU's files are not there.
    can_launch(callback);
    Dl_info caller;
    dladdr(callback, &caller);
    struct phdr_request request = {callback, data, caller.dli_fbase};
    return dl_iterate_phdr(forward_if_caller, &request);
}
