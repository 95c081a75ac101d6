#include "recording.h"

#include <zstd.h>

#include <cstdint>
#include <cstring>
#include <fstream>
#include <memory>
#include <sstream>

namespace {

// Real frames have less than a megabyte.
constexpr size_t largest_frame = 64 << 20;

std::string joined(const Fields &fields) {
    std::string text;
    for (const std::string &field : fields) {
        uint64_t size = field.size();
        text.append(reinterpret_cast<char *>(&size), sizeof size).append(field);
    }
    return text;
}

std::optional<Fields> split(std::string_view text) {
    Fields fields;
    for (uint64_t size; text.size() >= sizeof size; text.remove_prefix(size)) {
        memcpy(&size, text.data(), sizeof size);
        text.remove_prefix(sizeof size);
        if (size > text.size()) return {};
        fields.emplace_back(text.substr(0, size));
    }
    return fields;
}

std::string start_of(const Fields &request) { return joined({"format 1", joined(request)}); }

} // namespace

std::optional<Fields> recorded_answer(const std::string &path, const Fields &request) {
    std::ostringstream file;
    file << std::ifstream(path, std::ios::binary).rdbuf();
    const std::string frames = file.str(), start = start_of(request);
    for (std::string_view rest = frames; !rest.empty();) {
        size_t packed = ZSTD_findFrameCompressedSize(rest.data(), rest.size());
        size_t size = ZSTD_getFrameContentSize(rest.data(), rest.size());
        if (ZSTD_isError(packed) || size > largest_frame) return {};
        std::string content(size, '\0');
        if (ZSTD_decompress(content.data(), size, rest.data(), packed) != size) return {};
        if (!content.compare(0, start.size(), start)) return split(content.substr(start.size()));
        rest.remove_prefix(packed);
    }
    return {};
}

void record(const std::string &path, const Fields &request, const Fields &answer) {
    std::string content = start_of(request) + joined(answer);
    std::string frame(ZSTD_compressBound(content.size()), '\0');
    std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> zstd(ZSTD_createCCtx(), ZSTD_freeCCtx);
    ZSTD_CCtx_setParameter(zstd.get(), ZSTD_c_checksumFlag, 1);
    frame.resize(
        ZSTD_compress2(zstd.get(), frame.data(), frame.size(), content.data(), content.size()));
    std::ofstream(path, std::ios::binary | std::ios::app) << frame;
}
