// What the stand-ins for one library's imports share with the rest of the loader.
#pragma once

#include "library.h"
#include "loaded.h"

// The split library that holds `address`, or null.
SplitLibrary *library_at(const void *address);

// Whether that library can launch on the current device; says why not, once.
bool can_launch(const void *address);

// Whether that has been said of any device.
bool has_refused();
