// clang's containers of one code object for each target, as HIP takes them. All little-endian.
#pragma once

#include <cstdint>
#include <string_view>

// What the compiler passes to HIP for each compilation unit.
struct FatBinary {
    uint32_t magic = 0x48495046, version = 1;
    const void *bundle = nullptr, *unused = nullptr;
};

// A plain bundle is this, the number of entries as a u64, the entries, and their code.
constexpr std::string_view bundle_magic = "__CLANG_OFFLOAD_BUNDLE__";

// Followed by its id, such as hipv4-amdgcn-amd-amdhsa--gfx90a:xnack-.
struct BundleEntry {
    uint64_t offset, size, id_size;
};

// Followed by a plain bundle in zstd frames. Version 3 has 64 bits for each of the two sizes.
struct CompressedBundle {
    char magic[4] = {'C', 'C', 'O', 'B'};
    uint16_t version = 2, method = 1;
    uint32_t total_size = 0, plain_size = 0;
    uint64_t hash = 0;
};
