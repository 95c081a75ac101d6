// Reads and checks one kernel pack.
#pragma once

#include "format.h"

struct pack {
    char gfx[24];
    const char *refusal;      // why it cannot be used, or NULL
    struct pack_table *table; // NULL if refused
    void **code;              // one unpacked code object per entry
};

// Fills in all but `gfx`. A pack is taken whole or not at all.
void pack_read(struct pack *pack, const char *path, const struct descriptor *host);
