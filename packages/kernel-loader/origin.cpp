// Shows a library a relabelled target as its origin. Host code picks kernels and their launch sizes
// by the target's name, and rocPRIM's kernels for any other name than the compiler's are empty.

#include "origin.h"

#include <cstring>

#include "loader.h"

Names names_of(const hipDeviceProp_t &properties, const void *address) {
    const std::string own(properties.gcnArchName, strcspn(properties.gcnArchName, ":"));
    if (const SplitLibrary *library = library_at(address))
        if (auto pack = library->packs.find(own); pack != library->packs.end())
            if (pack->second.origin.size() == own.size()) return {own, pack->second.origin};
    return {own, own};
}

hipError_t properties_as_origin(hipDeviceProp_t *properties, int device, const void *address) {
    hipError_t status = hipGetDeviceProperties(properties, device);
    if (status == hipSuccess) {
        const std::string origin = names_of(*properties, address).origin;
        origin.copy(properties->gcnArchName, origin.size());
    }
    return status;
}

// A library asks this as it makes a handle, so one that has no kernels fails there.
EXPORT hipError_t hip_kernel_loader_origin(hipDeviceProp_t *properties, int device) {
    hipError_t status = properties_as_origin(properties, device, CALLER);
    return is_refused(device, CALLER) ? hipErrorNoBinaryForGpu : status;
}
