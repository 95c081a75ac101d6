// The layouts that helpers/split.py and helpers/kernel_pack.py write, all little-endian.
// docs/kernel-packs.md explains them.
#pragma once

#include <stdint.h>

#define PACK_FORMAT 1
#define PACK_MAGIC "HIPKPACK"

// In a split library, in place of its device code.
struct descriptor {
    uint32_t format;
    uint32_t unit_count;
    uint8_t fingerprint[32];
    char library[64]; // its packs are hip-kernels/<gfx>/<library>.pack
    char package[64]; // which come in <package>-<gfx>
};

// In a split library, in place of each compilation unit's fat binary wrapper.
struct unit_wrapper {
    char magic[4];
    uint32_t unit;
    const void *unused;
    int64_t distance_to_descriptor;
};

// A pack is this prelude, then the table and each code object as a checksummed zstd frame.
struct pack_prelude {
    char magic[8];
    uint32_t format;
    uint32_t table_frame_size;
};

struct pack_entry {
    char bundle_id[64];
    uint64_t unit;
    uint64_t frame_offset; // from the end of the table's frame
    uint64_t frame_size;
    uint64_t size;
};

struct pack_table {
    uint8_t fingerprint[32];
    char gfx[24];
    uint64_t entry_count;
    struct pack_entry entries[];
};
