// Unpacks a unit's code only when one of its kernels is first launched.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

struct library;

// `handle` is HIP's for that unit. Its kernels are registered next.
void on_demand_add_unit(void **handle, struct library *library, uint32_t unit);

void on_demand_add_kernel(void **handle, const void *kernel);

// True if that showed a pack to be damaged.
bool on_demand_unpack(const void *kernel);

#ifdef __cplusplus
}
#endif
