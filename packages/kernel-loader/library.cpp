#include "library.h"

#include <climits>
#include <cstdlib>
#include <cstring>
#include <list>

#include "bundle.h"
#include "mapped_file.h"
#include "override.h"

std::string plain_path(const std::string &path) {
    size_t name_at = path.rfind('/') + 1;
    char folder[PATH_MAX];
    if (!realpath((path.substr(0, name_at) + ".").c_str(), folder)) return path;
    return folder + ("/" + path.substr(name_at));
}

std::string SplitLibrary::pack_path(const std::string &gfx) const {
    return folder() + "hip-kernels/" + gfx + "/" + descriptor.library + ".pack";
}

SplitLibrary::SplitLibrary(const std::string &path, const Descriptor &descriptor)
    : path(path), descriptor(descriptor), gpus(read_gpus(folder())), fat_binaries(descriptor.unit_count) {
    std::list<MappedFile> files;
    Units units(descriptor.unit_count);
    std::vector<std::string> lacking;
    for (const std::string &gfx : targets_to_expect(gpus)) {
        const MappedFile &file = files.emplace_back(pack_path(gfx));
        if (!file.error) packs[gfx] = read_pack(file.content, gfx, descriptor, units);
        else if (file.error != ENOENT) packs[gfx].refusal = std::string("cannot be read: ") + strerror(file.error);
        if (file.error || !packs[gfx].refusal.empty()) lacking.push_back(gfx);
    }
    for (const auto &codes : units) bundles.push_back(bundle_of(codes, lacking));
    for (size_t unit = 0; unit < bundles.size(); unit++) fat_binaries[unit].bundle = bundles[unit].data();
}
