// Reads and checks one kernel pack.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "format.h"

struct pack {
    char gfx[24];
    const char *_Atomic refusal; // why it cannot be used, or NULL
    struct pack_table *table; // NULL if that is refused
    char **code;              // where each entry's code object goes
    char *file;               // mapped while any of it is still packed
    size_t file_size, frames_at;
};

// Reads the table. The caller sets `gfx` before, and `code` after.
void pack_open(struct pack *pack, const char *path, const struct descriptor *host);

// Refuses the whole pack if that unit's code is damaged, and then returns false.
bool pack_unpack(struct pack *pack, uint32_t unit);

void pack_close_file(struct pack *pack);
