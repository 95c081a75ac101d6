#include "manifest.h"

#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <nlohmann/json.hpp>

#include "mapped_file.h"

namespace {

std::string unreadable(const MappedFile &file) {
    return file.error == ENOENT ? " is missing" : std::string(" cannot be read: ") + strerror(file.error);
}

std::string first_fault(const std::string &prefix, const std::string &path) {
    MappedFile manifest(path);
    if (manifest.error) return "The list of kernel files " + path + unreadable(manifest);
    try {
        const auto files = nlohmann::json::parse(manifest.content).at("files");
        for (const auto &[name, entry] : files.items()) {
            MappedFile file(prefix + name);
            if (file.error) return "The kernel file " + prefix + name + unreadable(file);
            if (file.content.size() != entry.at("size") || file.crc32() != entry.at("crc32"))
                return "The kernel file " + prefix + name + " is damaged, or from another build";
        }
    } catch (const nlohmann::json::exception &) {
        return "The list of kernel files " + path + " is damaged";
    }
    return "";
}

} // namespace

bool has_manifest(const std::string &prefix, const std::string &package) {
    return !access(manifest_path(prefix, package).c_str(), F_OK);
}

std::string manifest_problem(const std::string &prefix, const std::string &package) {
    std::string fault = first_fault(prefix, manifest_path(prefix, package));
    return fault.empty() ? "" : fault + reinstall(package);
}

bool is_never_built(const std::string &prefix, const std::string &package, const std::string &gfx) try {
    const auto row = nlohmann::json::parse(MappedFile(manifest_path(prefix, package)).content).at("library");
    const std::vector<std::string> only = row.at("kernels").at("only");
    return !only.empty() && !std::count(only.begin(), only.end(), gfx);
} catch (const nlohmann::json::exception &) {
    return false;
}
