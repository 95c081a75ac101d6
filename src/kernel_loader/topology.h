// Asks the kernel driver which GPUs there are, without starting HIP.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define MOST_TARGETS 16

struct topology {
    char targets[MOST_TARGETS][24]; // each once
    size_t target_count;
    bool uncertain; // HIP may report targets that are not listed
};

void topology_read(struct topology *topology);

bool topology_lists(const struct topology *topology, const char *gfx);
