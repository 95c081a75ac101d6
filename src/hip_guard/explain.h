// Says why HIP has no code that it can run for a kernel or a device variable.
#pragma once

// `address` is the kernel's or variable's on the host. It is said once for a library and the current device.
void explain_missing_code(const void *address);
