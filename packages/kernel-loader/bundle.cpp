#include "bundle.h"

#include <hip/hip_version.h>
#include <zstd.h>

#include <cstring>

#include "offload_bundle.h"

namespace {

template <class Value> std::string bytes_of(const Value &value) {
    return {reinterpret_cast<const char *>(&value), sizeof value};
}

std::string zstd_frame(const std::string &content) {
    // Only constructors come here, one at a time, and once for each of a library's hundreds of units.
    static ZSTD_CCtx *const context = ZSTD_createCCtx();
    std::string frame(ZSTD_compressBound(content.size()), '\0');
    frame.resize(
        ZSTD_compressCCtx(context, frame.data(), frame.size(), content.data(), content.size(), ZSTD_minCLevel()));
    return frame;
}

struct Layout {
    std::string table;
    std::vector<uint64_t> offsets; // of each code object
    uint64_t size;
};

Layout lay_out(const std::vector<Code> &codes, const std::vector<std::string> &lacking, uint64_t alignment) {
    std::vector<std::string> ids;
    for (const Code &code : codes) ids.push_back(code.bundle_id);
    // HIP gives up on a bundle at the first GPU that it has no entry for, and so on the GPUs after
    // it. Those get an entry for another's code, which HIP refuses to load on them.
    if (!codes.empty())
        for (const std::string &gfx : lacking) ids.push_back("hipv4-amdgcn-amd-amdhsa--" + gfx);

    Layout layout{std::string(bundle_magic) + bytes_of<uint64_t>(ids.size()), {}, 0};
    auto grow = [&](uint64_t by) { layout.size = (layout.size + by + alignment - 1) / alignment * alignment; };
    uint64_t table_size = layout.table.size();
    for (const std::string &id : ids) table_size += sizeof(BundleEntry) + id.size();
    grow(table_size);
    BundleEntry entry{};
    for (size_t i = 0; i < ids.size(); i++) {
        if (i < codes.size()) {
            entry = {layout.offsets.emplace_back(layout.size), codes[i].size, 0};
            grow(entry.size);
        }
        entry.id_size = ids[i].size();
        layout.table += bytes_of(entry) + ids[i];
    }
    return layout;
}

std::string plain_bundle(const std::vector<Code> &codes, const std::vector<std::string> &lacking) {
    auto [bundle, offsets, size] = lay_out(codes, lacking, 4096);
    bundle.resize(size);
    for (size_t i = 0; i < codes.size(); i++)
        ZSTD_decompress(&bundle[offsets[i]], codes[i].size, codes[i].frame.data(), codes[i].frame.size());
    return bundle;
}

// Nothing is unpacked: the frames come after this, and zstd reads frames that follow one another as one.
std::string compressed_start(const std::vector<Code> &codes, const std::vector<std::string> &lacking, size_t unit) {
    Layout layout = lay_out(codes, lacking, 1);
    CompressedBundle header;
    std::string table = zstd_frame(layout.table), identity = layout.table + bytes_of(unit);
    header.total_size = sizeof header + table.size();
    header.plain_size = layout.size;
    for (const Code &code : codes) {
        header.total_size += code.frame.size();
        identity += code.pack_id;
    }
    // comgr's cache knows a bundle by this alone.
    header.hash = std::hash<std::string>()(identity);
    return bytes_of(header) + table;
}

bool follow_one_another(const std::vector<Code> &codes) {
    for (size_t i = 1; i < codes.size(); i++)
        if (codes[i].frame.begin() != codes[i - 1].frame.end()) return false;
    return !codes.empty();
}

} // namespace

const void *bundle_of(const Units &units, size_t unit, const std::vector<std::string> &lacking, std::string &copy) {
    const std::vector<Code> &codes = units[unit];
    // HIP 6 gets no code out of a compressed bundle if two GPUs have the same target, and aborts.
    if (HIP_VERSION_MAJOR < 7) return (copy = plain_bundle(codes, lacking)).data();
    const std::string start = compressed_start(codes, lacking, unit);
    if (follow_one_another(codes) && start.size() <= room_before_unit)
        return memcpy(const_cast<char *>(codes[0].frame.data()) - start.size(), start.data(), start.size());
    copy = start;
    for (const Code &code : codes) copy += code.frame;
    return copy.data();
}
