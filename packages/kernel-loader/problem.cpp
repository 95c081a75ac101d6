#include "problem.h"

#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "manifest.h"
#include "mapped_file.h"
#include "override.h"

namespace {

bool is_installed(const SplitLibrary &library, const std::string &gfx) {
    return !access(library.pack_path(gfx).c_str(), F_OK);
}

std::string installing(const SplitLibrary &library, const std::string &gfx) {
    return std::string("conda install ") + library.descriptor.install + "-" + gfx;
}

// The chip behind the device, whatever HIP takes it for.
std::string real_target(const SplitLibrary &library, const hipDeviceProp_t &device, const std::string &gfx) {
    for (const Gpu &gpu : library.gpus)
        if (int(gpu.domain) == device.pciDomainID && int(gpu.location >> 8 & 0xff) == device.pciBusID &&
            int(gpu.location >> 3 & 0x1f) == device.pciDeviceID)
            return gpu.gfx;
    return gfx;
}

std::string override_problem(const SplitLibrary &library, const std::string &name, const std::string &own,
                             const std::string &gfx) {
    auto pack = library.packs.find(gfx);
    bool has_pack = pack != library.packs.end();
    if (own == gfx || (has_pack && (" " + pack->second.same_code + " ").find(" " + own + " ") != std::string::npos))
        return "";
    std::string variables = override_variables();
    return "HSA_OVERRIDE_GFX_VERSION makes " + own + " (" + name + ") pass for " + gfx +
           (has_pack ? ", whose code it cannot safely run" : ", which has no kernels in this environment") +
           ".\nFix: unset " + (variables.empty() ? "HSA_OVERRIDE_GFX_VERSION" : variables) +
           (is_installed(library, own) ? "" : ", and " + installing(library, own));
}

// rocm-doctor leaves this note, and takes it back when the GPU passes. See docs/internals.md.
std::string failed_self_test(const SplitLibrary &library, const hipDeviceProp_t &device, const std::string &own) {
    if (const char *retest = getenv("ROCM_STACK_RETEST"); retest && !strcmp(retest, "1")) return "";
    char address[32];
    std::snprintf(address, sizeof address, "-%04x:%02x:%02x", device.pciDomainID, device.pciBusID, device.pciDeviceID);
    std::string path = library.prefix() + "var/lib/rocm-stack/failed-gpus/" + own + address;
    if (access(path.c_str(), F_OK)) return "";
    MappedFile note(path);
    std::string text(note.content.substr(0, note.content.find_last_not_of('\n') + 1));
    return text.empty() ? own + " (" + device.name + ") has failed its self-test.\nFix: run rocm-doctor" : text;
}

// A library crashes on damage to such files, or computes with it, and only at the call that needs them.
std::string data_files_problem(const SplitLibrary &library, const std::string &gfx) {
    if (!*library.descriptor.shared_data) return "";
    for (const std::string &package : library.packages(gfx))
        if (std::string problem = manifest_problem(library.prefix(), package); !problem.empty()) return problem;
    return manifest_problem(library.prefix(), library.descriptor.shared_data);
}

} // namespace

std::string library_problem(const SplitLibrary &library, const hipDeviceProp_t &device) {
    const std::string gfx(device.gcnArchName, strcspn(device.gcnArchName, ":")), name = device.name;
    const std::string own = real_target(library, device, gfx), package = library.descriptor.package;
    auto pack = library.packs.find(gfx);
    bool was_read = pack != library.packs.end();
    if (was_read && !pack->second.refusal.empty())
        return "The kernel pack " + library.pack_path(gfx) + " " + pack->second.refusal +
               reinstall(package + "-" + gfx);
    if (!was_read && is_installed(library, gfx))
        return library.descriptor.library + (" was loaded before " + gfx) + " (" + name +
               ") or its kernels were there.\nFix: restart the program, and do not set HSA_OVERRIDE_GFX_VERSION in it";
    if (std::string problem = override_problem(library, name, own, gfx); !problem.empty()) return problem;
    if (!was_read) {
        if (has_manifest(library.prefix(), package + "-" + gfx))
            return "The kernel file " + library.pack_path(gfx) + " is missing" + reinstall(package + "-" + gfx);
        if (is_never_built(library.prefix(), package, gfx))
            return gfx + " (" + name + ") cannot run " + library.descriptor.library + ": there is no " + package + "-" +
                   gfx + ".\nFix: use another library on this GPU";
        return gfx + " (" + name + ") has no kernels for " + library.descriptor.library +
               " in this environment.\nFix: " + installing(library, gfx);
    }
    std::string problem = data_files_problem(library, gfx);
    return problem.empty() ? failed_self_test(library, device, own) : problem;
}
