// HIP's own functions, as they were before the guard took the place of some.
#pragma once

#include <hip/hip_runtime_api.h>
// The header of the tables counts on these two.
#include <hip/hip_deprecated.h>
#include <hip/hip_gl_interop.h>

#include <hip/amd_detail/hip_api_trace.hpp>

inline HipDispatchTable runtime;
