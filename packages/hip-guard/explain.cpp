#include "explain.h"

#include <zstd.h>

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <cstring>
#include <sstream>

#include "full_gpu.h"
#include "hip.h"
#include "loaded.h"
#include "offload_bundle.h"

namespace {

using Targets = std::vector<std::string>;

// HIP reads no more of a bundle's table than this.
constexpr size_t table_size = 4096;

std::string table_of(const char *bundle, size_t room) {
    CompressedBundle header;
    if (room < sizeof header + 8 || memcmp(bundle, header.magic, sizeof header.magic))
        return {bundle, std::min(room, table_size)};
    memcpy(&header, bundle, sizeof header);
    std::string table(table_size, '\0');
    ZSTD_inBuffer input{bundle, room, sizeof header + (header.version > 2 ? 8 : 0)};
    ZSTD_outBuffer output{table.data(), table.size(), 0};
    ZSTD_DCtx *zstd = ZSTD_createDCtx();
    ZSTD_decompressStream(zstd, &output, &input);
    ZSTD_freeDCtx(zstd);
    return table;
}

// Each like gfx90a:xnack-.
Targets targets_in(std::string_view table) {
    Targets targets;
    uint64_t count;
    size_t at = bundle_magic.size() + sizeof count;
    if (table.size() < at || table.substr(0, bundle_magic.size()) != bundle_magic) return targets;
    memcpy(&count, &table[bundle_magic.size()], sizeof count);
    for (BundleEntry entry; count-- && table.size() - at >= sizeof entry;) {
        memcpy(&entry, &table[at], sizeof entry);
        std::string_view id = table.substr(at + sizeof entry, entry.id_size);
        at += sizeof entry + id.size();
        if (id.rfind("host-", 0)) targets.emplace_back(id.substr(id.find("--") + 2));
    }
    return targets;
}

// Those of each compilation unit, whose wrappers lie among the library's data.
std::vector<Targets> targets_by_unit(const Library &library) {
    std::vector<Targets> units;
    for (auto segment = library.segments; segment != library.segments + library.segment_count; segment++) {
        if (segment->p_type != PT_LOAD || !(segment->p_flags & PF_W)) continue;
        ElfW(Addr) start = library.base + segment->p_vaddr, end = start + segment->p_filesz;
        for (ElfW(Addr) at = (start + 7) & -8; at + sizeof(FatBinary) <= end; at += 8) {
            auto unit = reinterpret_cast<const FatBinary *>(at);
            if (unit->magic != FatBinary().magic || !library.holds(unit->bundle)) continue;
            auto bundle = static_cast<const char *>(unit->bundle);
            units.push_back(targets_in(table_of(bundle, library.extent().second - bundle)));
        }
    }
    return units;
}

bool may_run_on(const std::string &target, const std::string &gpu) {
    if (target.find("generic") != target.npos || target.find("spirv") != target.npos) return true;
    std::istringstream parts(target);
    for (std::string part; std::getline(parts, part, ':');)
        if ((":" + gpu + ":").find(":" + part + ":") == gpu.npos) return false;
    return true;
}

std::string wrong_target(const Targets &targets, int device, int current) {
    hipDeviceProp_t gpu;
    if (targets.empty() || runtime.hipGetDevicePropertiesR0600_fn(&gpu, device)) return "";
    std::string arch = gpu.gcnArchName, list;
    for (const std::string &target : targets) {
        if (may_run_on(target, arch)) return "";
        list += (list.empty() ? "" : ", ") + target;
    }
    return " has code for " + list + ", but GPU " + std::to_string(device) + " (" + gpu.name + ") is " + arch +
           (device == current ? "" : ", and HIP then gives up on the GPUs after it") +
           ".\nFix: compile it with --offload-arch=" + arch.substr(0, arch.find(':')) +
           (device == current ? "" : " too, or hide that GPU with HIP_VISIBLE_DEVICES");
}

std::string cause(const Library &library, int current) {
    const auto units = targets_by_unit(library);
    for (int device = current; device >= 0; device--)
        for (const Targets &targets : units)
            if (std::string text = wrong_target(targets, device, current); !text.empty()) return text;
    std::string full_gpu = note_if_out_of_memory(library);
    return " has code that HIP did not load on " +
           (full_gpu.empty() ? "GPU " + std::to_string(current) + ".\nFix: run rocm-doctor" : full_gpu);
}

} // namespace

void explain_missing_code(const void *address) {
    Process process;
    const Library &library = process.holder(address);
    int device;
    if (!library.segments || ran_out_of_memory(address) || runtime.hipGetDevice_fn(&device)) return;
    const char *name = library.path.empty() ? program_invocation_name : library.path.c_str();
    const std::string text = name + cause(library, device);
    static std::atomic<size_t> last_said;
    if (size_t said = std::hash<std::string>()(text); last_said.exchange(said) != said)
        std::fprintf(stderr, "HIP error: %s\n", text.c_str());
}
