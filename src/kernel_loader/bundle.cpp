#include "bundle.h"

#include <zstd.h>

#include "offload_bundle.h"

namespace {

template <class Value> std::string bytes_of(const Value &value) {
    return {reinterpret_cast<const char *>(&value), sizeof value};
}

std::string zstd_frame(const std::string &content) {
    std::string frame(ZSTD_compressBound(content.size()), '\0');
    frame.resize(ZSTD_compress(frame.data(), frame.size(), content.data(), content.size(), 1));
    return frame;
}

} // namespace

std::string compressed_bundle(const std::vector<Code> &codes, const std::vector<std::string> &lacking) {
    std::vector<std::string> ids;
    for (const Code &code : codes) ids.push_back(code.bundle_id);
    // HIP gives up on a bundle at the first GPU that it has no entry for, and so on the GPUs after
    // it. Those get an entry for another's code, which HIP refuses to load on them.
    if (!codes.empty())
        for (const std::string &gfx : lacking) ids.push_back("hipv4-amdgcn-amd-amdhsa--" + gfx);

    std::string table = std::string(bundle_magic) + bytes_of<uint64_t>(ids.size());
    uint64_t end = table.size();
    for (const std::string &id : ids) end += sizeof(BundleEntry) + id.size();
    BundleEntry entry{};
    for (size_t i = 0; i < ids.size(); i++) {
        if (i < codes.size()) {
            entry = {end, codes[i].size, 0};
            end += entry.size;
        }
        entry.id_size = ids[i].size();
        table += bytes_of(entry) + ids[i];
    }

    // zstd reads frames that follow one another as one.
    CompressedBundle header;
    std::string bundle = bytes_of(header) + zstd_frame(table);
    for (const Code &code : codes) bundle += code.frame;
    header.total_size = bundle.size();
    header.plain_size = end;
    // comgr's cache knows a bundle by this alone.
    header.hash = std::hash<std::string>()(bundle);
    return bundle.replace(0, sizeof header, bytes_of(header));
}
