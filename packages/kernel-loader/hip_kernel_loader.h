// Hands installed kernel packs to HIP, on behalf of libraries that ship no device code.
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

// Why the library that holds `address` cannot run kernels on this HIP device, as a cause
// and a fix, or NULL if it can. The answer, and its text, last as long as the process.
const char *hip_kernel_loader_problem(const void *address, int device);

// Whether it can on the current device. If not, this prints that text, once for each device.
int hip_kernel_loader_can_launch(const void *address);

#ifdef __cplusplus
}
#endif
