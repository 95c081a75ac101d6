#pragma once

#include "loaded.h"

// Turns comgr's cache off if another ROCm's comgr has taken the place of ours. Version 7.0 has one
// key for all compressed bundles, and would run the wrong kernels.
void distrust_foreign_comgr(const Process &process, const Library &hip);

// Binds the library that holds `address` to its own dependencies, whatever other copies are loaded.
EXPORT void rocm_compat_bind(const void *address);
