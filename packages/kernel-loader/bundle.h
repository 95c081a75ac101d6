// Joins a unit's code objects into the bundle that a compiler could have made.
#pragma once

#include "pack.h"

// `lacking` are the machine's targets that have no code. The bundle lies in its pack's mapping if
// it can, and otherwise in `copy`.
const void *bundle_of(const Units &units, size_t unit, const std::vector<std::string> &lacking, std::string &copy);
