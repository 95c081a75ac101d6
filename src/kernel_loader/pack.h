// Reads and checks one kernel pack.
#pragma once

#include <stddef.h>

#include "format.h"

struct pack {
    char gfx[24];
    const char *refusal;      // why it cannot be used, or NULL
    struct pack_table *table; // NULL if refused
    char **code;              // where each entry's code object goes
    char *file;               // mapped until it is unpacked
    size_t file_size, frames_at;
};

// Reads the table. The caller sets `gfx` before, and `code` after.
void pack_open(struct pack *pack, const char *path, const struct descriptor *host);

// A pack is taken whole or not at all.
void pack_unpack(struct pack *pack);
