// rocSOLVER has no handle of its own, and never asks whether a launch worked.

#include "loader.h"

// Each routine asks this before it computes. Told that the caller wants only the workspace's size,
// it passes that on to rocBLAS or says that it needs none, and either way returns no success.
EXPORT bool hip_kernel_loader_is_size_query(void *handle) {
    static std::atomic<bool (*)(void *)> is_size_query;
    if (!is_size_query)
        is_size_query = reinterpret_cast<bool (*)(void *)>(
            Process().holder(CALLER).lookup("rocblas_is_device_memory_size_query"));
    return is_size_query.load()(handle) || !can_launch(CALLER);
}
