// CuPy's kernels are a library of their own here, so that one pack serves every Python.

#include <hip_kernel_loader.h>

#include "allocator.h"

namespace {
Allocator allocator;
}

extern "C" {

void cupy_hip_use_allocator(Allocator given) { allocator = given; }

// Thrust's code calls these by name. They are CuPy's memory pool, which only a module can reach.
__attribute__((visibility("hidden"))) char *cupy_malloc(void *pool, size_t size) {
    return allocator.allocate(pool, size);
}

__attribute__((visibility("hidden"))) int cupy_free(void *pool, char *memory) {
    return allocator.free(pool, memory);
}

const char *cupy_hip_problem(int device) { return hip_kernel_loader_problem(&allocator, device); }
}
