// On gfx12 a workgroup's y and z have 16 bits. Only some of HIP's launches refuse a larger grid;
// the others leave part of the work undone, and report success.
#pragma once

#include "hip.h"

// Says so if the grid is too large for the stream's GPU. `groups` counts workgroups.
bool wraps_around(dim3 groups, hipStream_t stream);

// With a null stream, the current device. Negative if HIP cannot tell.
int device_of(hipStream_t stream);
