// Joins a unit's code objects into the compressed bundle that a compiler could have made.
#pragma once

#include "pack.h"

// Nothing is unpacked: HIP does that when it needs the unit. `lacking` are the machine's targets
// that have no code.
std::string compressed_bundle(const std::vector<Code> &codes, const std::vector<std::string> &lacking);
