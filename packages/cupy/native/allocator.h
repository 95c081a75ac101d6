// How the module cupy.cuda.thrust lends CuPy's memory pool to libcupy-hip.
#pragma once

#include <cstddef>

struct Allocator {
    char *(*allocate)(void *pool, size_t size);
    int (*free)(void *pool, char *memory);
};

extern "C" void cupy_hip_use_allocator(Allocator allocator);
