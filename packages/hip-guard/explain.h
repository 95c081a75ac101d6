// Says why HIP has no code that it can run for a kernel or a device variable.
#pragma once

// `address` is the kernel's or variable's on the host. A cause is not said twice in a row.
void explain_missing_code(const void *address);
