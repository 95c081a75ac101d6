// Asks the kernel driver which GPUs there are, without starting HIP.
#pragma once

#include <stdbool.h>

// False only when HIP is sure not to report a GPU of this target.
bool target_may_be_present(const char *gfx);
