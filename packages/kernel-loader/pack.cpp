#include "pack.h"

#include <cstddef>
#include <cstring>

namespace {

constexpr char damaged[] = "is damaged";

template <size_t size> std::string text_of(const char (&field)[size]) { return {field, strnlen(field, size)}; }

const char *refusal_of(const MappedFile &mapped, const std::string &gfx, const Descriptor &host) {
    const std::string_view file = mapped.content;
    auto header = reinterpret_cast<const PackHeader *>(file.data());
    if (file.size() < sizeof *header || memcmp(header->magic, pack_magic, sizeof header->magic)) return damaged;
    if (header->format != pack_format) return "has a format that this loader does not know";
    if (header->crc32 != mapped.crc32(offsetof(PackHeader, fingerprint))) return damaged;
    if (memcmp(header->fingerprint, host.fingerprint, sizeof host.fingerprint))
        return "belongs to another build of the library";
    if (text_of(header->gfx) != gfx) return "holds another target's code";
    bool fits = header->entry_count <= (file.size() - sizeof *header) / sizeof(PackEntry);
    return fits && header->entry_count >= host.unit_count ? nullptr : damaged;
}

} // namespace

Pack read_pack(const MappedFile &mapped, const std::string &gfx, const Descriptor &host, Units &units) {
    if (const char *refusal = refusal_of(mapped, gfx, host)) return {refusal, "", ""};
    const std::string_view file = mapped.content, id = file.substr(0, offsetof(PackHeader, gfx));
    auto header = reinterpret_cast<const PackHeader *>(file.data());
    auto entries = reinterpret_cast<const PackEntry *>(header + 1), end = entries + header->entry_count;
    std::string_view frames = file.substr(reinterpret_cast<const char *>(end) - file.data());
    Units with_this = units;
    for (auto entry = entries; entry != end; entry++) {
        const size_t room = entry == entries || entry->unit != entry[-1].unit ? room_before_unit : 0;
        if (entry->unit >= host.unit_count || room > frames.size() || entry->frame_size > frames.size() - room)
            return {damaged, "", ""};
        with_this[entry->unit].push_back(
            {text_of(entry->bundle_id), frames.substr(room, entry->frame_size), entry->size, id});
        frames.remove_prefix(room + entry->frame_size);
    }
    units = std::move(with_this);
    return {"", text_of(header->origin), text_of(header->same_code)};
}
