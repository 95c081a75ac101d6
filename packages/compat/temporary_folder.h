// comgr compiles HIP's own kernels in a temporary folder, and crashes if it cannot make one.
#pragma once

// The first of the usual folders that can be written to, or null.
const char *temporary_folder();
