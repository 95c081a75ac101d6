// Why a GPU cannot run a split library's kernels, in the words that the user sees.
#pragma once

#include <hip/hip_runtime_api.h>

#include "library.h"

// A cause and a fix, or an empty text.
std::string library_problem(const SplitLibrary &library, const hipDeviceProp_t &device);
