// The layouts that repack's split.py and kernel_pack.py write, all little-endian.
// docs/internals.md explains them.
#pragma once

#include <cstdint>

constexpr uint32_t pack_format = 3;
constexpr char pack_magic[] = "HIPKPACK";

// In a split library, in place of its device code.
struct Descriptor {
    uint32_t format;
    uint32_t unit_count;
    uint8_t fingerprint[32];
    char library[64]; // its packs are hip-kernels/<gfx>/<library>.pack
    char package[64]; // which come in <package>-<gfx>
    char install[64]; // which users get by naming <install>-<gfx>
    // If it reads files beside its packs: the package of those that all targets share.
    char shared_data[64];
};

// In a split library, in place of each compilation unit's fat binary wrapper.
struct UnitWrapper {
    char magic[4];
    uint32_t unit;
    const void *unused;
    int64_t distance_to_descriptor;
};

// A pack is this header, its entries, and each code object as a zstd frame. Before the first frame
// of each unit is room for the start of a bundle.
constexpr uint64_t room_before_unit = 256;

struct PackHeader {
    char magic[8];
    uint32_t format;
    uint32_t crc32; // of all that follows
    uint8_t fingerprint[32];
    char gfx[24];
    char origin[24];     // the target that the code was compiled for
    char same_code[256]; // the targets that get this very code, with a space between them
    uint64_t entry_count;
};

struct PackEntry {
    char bundle_id[64];
    uint64_t unit;
    uint64_t frame_size;
    uint64_t size;
};
