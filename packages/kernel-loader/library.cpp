#include "library.h"

#include <climits>
#include <cstdlib>
#include <cstring>

#include "bundle.h"
#include "manifest.h"
#include "override.h"

std::string plain_path(const std::string &path) {
    size_t name_at = path.rfind('/') + 1;
    char folder[PATH_MAX];
    if (!realpath((path.substr(0, name_at) + ".").c_str(), folder)) return path;
    return folder + ("/" + path.substr(name_at));
}

std::vector<std::string> SplitLibrary::packages(const std::string &gfx) const {
    const std::string whole = descriptor.package + ("-" + gfx), some = part + "-" + gfx;
    if (part.empty() || !has_manifest(prefix(), some)) return {whole};
    if (has_manifest(prefix(), whole)) return {some, whole};
    return {some};
}

std::string SplitLibrary::pack_path(const std::string &gfx) const {
    if (!descriptor.unit_count) return manifest_path(prefix(), packages(gfx).front());
    return folder() + "hip-kernels/" + gfx + "/" + descriptor.library + ".pack";
}

SplitLibrary::SplitLibrary(const std::string &path, const Descriptor &descriptor, const std::string &part)
    : path(path), descriptor(descriptor), part(part), gpus(read_gpus(folder())), copies(descriptor.unit_count),
      fat_binaries(descriptor.unit_count) {
    Units units(descriptor.unit_count);
    std::vector<std::string> lacking;
    for (const std::string &gfx : targets_to_expect(gpus)) {
        const MappedFile &file = files.emplace_back(pack_path(gfx));
        if (!file.error) packs[gfx] = units.empty() ? Pack{"", gfx, gfx} : read_pack(file, gfx, descriptor, units);
        else if (file.error != ENOENT) packs[gfx].refusal = std::string("cannot be read: ") + strerror(file.error);
        if (file.error || !packs[gfx].refusal.empty()) lacking.push_back(gfx);
    }
    for (size_t unit = 0; unit < units.size(); unit++)
        fat_binaries[unit].bundle = bundle_of(units, unit, lacking, copies[unit]);
}
