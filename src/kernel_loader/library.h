// A split library in this process, with the packs found beside it.
#pragma once

#include <stddef.h>

#include "pack.h"
#include "topology.h"

struct library {
    struct library *next;
    const void *base;
    struct descriptor descriptor;
    struct topology topology;
    char *packs_folder;
    char *prefix; // of its environment, with a closing slash
    struct pack *packs;
    size_t pack_count;
    // For each unit, the offload bundle that the compiler would have put in the library. HIP
    // reads them for as long as the process lives.
    char **bundles;
};

// Reads the packs for this machine's GPUs. With `on_demand`, every bundle stays blank for now.
struct library *library_open(const char *path, const void *base, const struct descriptor *host,
                             bool on_demand);

// Fills a blank bundle. False if that shows a pack to be damaged.
bool library_unpack_unit(struct library *library, uint32_t unit);

// The pack that was read for a target, or NULL.
const struct pack *library_pack(const struct library *library, const char *gfx);

// Where that pack belongs. The text lasts until the thread's next call.
const char *library_pack_path(const struct library *library, const char *gfx);

// For memory without which the library cannot load at all.
void *must_have(void *allocation);
