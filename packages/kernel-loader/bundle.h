// Joins a unit's code objects into the bundle that a compiler could have made.
#pragma once

#include "pack.h"

// `lacking` are the machine's targets that have no code.
std::string bundle_of(const std::vector<Code> &codes, const std::vector<std::string> &lacking);
