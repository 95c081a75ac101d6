#include "topology.h"

#include <dirent.h>

#include <cstdio>
#include <map>

namespace {

constexpr char nodes_folder[] = "/sys/devices/virtual/kfd/kfd/topology/nodes/";
// The runtime's own table, which helpers/pci_ids.py copies out of it.
constexpr char pci_ids_file[] = "rocr/pci-ids";
constexpr unsigned first_version_never_looked_up = 110000;

// Not a stream, whose numbers follow the program's locale.
std::map<std::string, unsigned> read_pairs(const std::string &path) {
    std::map<std::string, unsigned> pairs;
    FILE *file = std::fopen(path.c_str(), "re");
    if (!file) return pairs;
    char key[64];
    for (unsigned long long value; std::fscanf(file, "%63s %llu", key, &value) == 2;) pairs[key] = value;
    std::fclose(file);
    return pairs;
}

} // namespace

std::string target_name(unsigned major, unsigned minor, unsigned stepping) {
    char name[32];
    std::snprintf(name, sizeof name, "gfx%u%x%x", major, minor, stepping);
    return name;
}

std::vector<Gpu> read_gpus(const std::string &lib_folder) {
    std::vector<Gpu> gpus;
    DIR *nodes = opendir(nodes_folder);
    if (!nodes) return gpus;
    const auto versions = read_pairs(lib_folder + pci_ids_file);
    while (dirent *entry = readdir(nodes)) {
        auto node = read_pairs(nodes_folder + std::string(entry->d_name) + "/properties");
        if (!node["simd_count"]) continue;
        // The runtime believes the PCI id over the driver, which before 5.16 is wrong about Renoir.
        unsigned version = node["gfx_target_version"];
        auto known = versions.find(std::to_string(node["device_id"]));
        if (known != versions.end() && version < first_version_never_looked_up) version = known->second;
        gpus.push_back({version ? target_name(version / 10000, version / 100 % 100, version % 100) : "",
                        node["device_id"], node["drm_render_minor"], node["capability"], node["domain"],
                        node["location_id"]});
    }
    closedir(nodes);
    return gpus;
}
