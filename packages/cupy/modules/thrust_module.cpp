// Linked into the module cupy.cuda.thrust, which defines these two.

#include "allocator.h"

extern "C" char *cupy_malloc(void *pool, size_t size);
extern "C" int cupy_free(void *pool, char *memory);

__attribute__((constructor)) static void lend() { cupy_hip_use_allocator({cupy_malloc, cupy_free}); }
