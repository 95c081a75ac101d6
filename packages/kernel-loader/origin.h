// A relabelled target's own name, and that of the target whose code it has.
#pragma once

#include <hip/hip_runtime_api.h>

#include <string>

struct Names {
    std::string own, origin; // of one length
};

// For the split library that holds `address`.
Names names_of(const hipDeviceProp_t &properties, const void *address);

// The device's properties, with its origin's name.
hipError_t properties_as_origin(hipDeviceProp_t *properties, int device, const void *address);
