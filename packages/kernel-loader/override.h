// HSA_OVERRIDE_GFX_VERSION, which makes HIP report another target than a GPU's own.
#pragma once

#include <set>

#include "topology.h"

// The variables of that kind which are set, with a space between them.
std::string override_variables();

// Every target that HIP may report on this machine.
std::set<std::string> targets_to_expect(const std::vector<Gpu> &gpus);
