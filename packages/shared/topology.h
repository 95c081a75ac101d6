// Asks the kernel driver which GPUs there are, without starting ROCm.
#pragma once

#include <string>
#include <vector>

struct Gpu {
    std::string gfx; // as the HSA runtime names it; empty if that cannot tell
    unsigned device_id = 0, render_minor = 0, capability = 0;
    unsigned domain = 0, location = 0; // on the PCI bus
};

// `lib_folder`, with a closing slash, is the one that holds the HSA runtime.
std::vector<Gpu> read_gpus(const std::string &lib_folder);

std::string target_name(unsigned major, unsigned minor, unsigned stepping);
