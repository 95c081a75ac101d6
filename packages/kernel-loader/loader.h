// What the stand-ins for one library's imports share with the rest of the loader.
#pragma once

#include "library.h"
#include "loaded.h"

// Binds a library to the HIP beside it, whatever other copy is loaded.
EXPORT void rocm_compat_bind(const void *library);

// Reads a library's packs, unless that was done before. Only for its constructors to call.
SplitLibrary *open_library(const Library &caller, const Descriptor &descriptor, const char *part = "");

// The split library that holds `address`, or null.
SplitLibrary *library_at(const void *address);

// Whether that library can launch on the current device; says why not, once.
bool can_launch(const void *address);

// The opposite, if `device` is the current one. A library asks about the others too, and those
// must not stop it.
bool is_refused(int device, const void *address);

// For a library that makes a status of an exception, and would ignore an error.
[[noreturn]] void throw_refusal();

// Whether a refusal has been printed for any device.
bool has_refused();
