// Keeps our libraries bound to each other beside another ROCm. See docs/internals.md.

#include "second_rocm.h"

#include <dlfcn.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <set>

namespace {

// A tracer or other preload keeps its place. Only a copy of the very library that was meant loses it.
void prefer_own_dependencies(const Process &process, const Library &library) {
    std::vector<const Library *> doubled;
    for (const Library &other : process.libraries)
        if (other.base != library.base && process.copy_of(other)) doubled.push_back(&other);
    if (doubled.empty()) return;
    library.edit_imports([&](const char *symbol, char **place, ptrdiff_t offset) {
        for (const Library *bound : doubled) {
            if (!bound->holds(*place - offset)) continue;
            auto own = static_cast<char *>(library.lookup(symbol));
            if (process.holder(own).is_copy_of(*bound)) *place = own + offset;
            break;
        }
    });
}

// Every ROCR has the same soname, so an older one that is already loaded takes the place of ours.
// HIP's imports from it are weak. If one is missing, ours is loaded by its path after all.
void replace_older_runtime(const Library &library) {
    auto is_hsa = [](const char *symbol) { return !strncmp(symbol, "hsa_", 4); };
    bool lacking = false;
    library.for_each_import(
        [&](const char *symbol, char **place, ptrdiff_t) { lacking |= !*place && is_hsa(symbol); });
    if (!lacking) return;
    void *ours = dlopen((library.folder() + "libhsa-runtime64.so.1").c_str(), RTLD_NOW);
    if (!ours) return;
    library.edit_imports([&](const char *symbol, char **place, ptrdiff_t) {
        if (is_hsa(symbol)) *place = static_cast<char *>(dlsym(ours, symbol));
    });
}

// The runtime, or a library that has a package of its name in the environment with this `lib`.
bool is_rocm(const Library &library, const std::string &lib) {
    const std::string &stem = library.stem;
    if (stem == "libhsa-runtime64" || stem == "libamd_comgr" || stem == "libamdhip64") return true;
    if (stem.rfind("libroc", 0) && stem.rfind("libhip", 0)) return false;
    return !access((lib + "../share/rocm-stack/manifests/" + stem.substr(3) + ".json").c_str(), F_OK);
}

// Whether `folder` has a library with the soname of `loaded` that is not in the process.
bool takes_the_place_of_ours(const Process &process, const Library &loaded, const std::string &folder) {
    struct stat ours, other;
    if (stat((folder + loaded.soname()).c_str(), &ours)) return false;
    const auto is_ours = [&](const Library &library) {
        return !stat(library.path.c_str(), &other) && other.st_dev == ours.st_dev && other.st_ino == ours.st_ino;
    };
    return !is_ours(loaded) && std::none_of(process.libraries.begin(), process.libraries.end(), is_ours);
}

// The dynamic loader takes a loaded library with the right soname, and never looks for ours.
void report_replacements(const Process &process, const Library &library) {
    static std::set<std::string> reported;
    std::string lines;
    for (const Library &other : process.libraries) {
        if (!is_rocm(other, library.folder()) || other.soname().find(".so.") == std::string::npos) continue;
        std::string ours = library.folder() + other.soname();
        if (takes_the_place_of_ours(process, other, library.folder()) && reported.insert(ours).second)
            lines += "  " + other.path + " takes the place of " + ours + "\n";
    }
    if (!lines.empty())
        std::fprintf(stderr,
                     "warning: another ROCm was loaded first, under the same sonames:\n%s"
                     "Fix: if the GPU then fails, keep that copy out of this process; "
                     "`rocm-doctor --import MODULE` tests a module that brings it\n",
                     lines.c_str());
}

} // namespace

void distrust_foreign_comgr(const Process &process, const Library &hip) {
    for (const Library &other : process.libraries)
        if (other.stem == "libamd_comgr" && takes_the_place_of_ours(process, other, hip.folder()))
            setenv("AMD_COMGR_CACHE", "0", 0);
}

// For the library that holds `address`, once it is bound and before its constructors. The dynamic
// loader runs those calls one at a time.
EXPORT void rocm_compat_bind(const void *address) {
    Process process;
    const Library &library = process.holder(address);
    prefer_own_dependencies(process, library);
    replace_older_runtime(library);
    // Only once HIP has had its turn, which may bring in our ROCR.
    if (library.lookup("hipInit")) report_replacements(Process(), library);
    dlerror(); // Our failed look-ups are not the program's.
}

EXPORT void rocm_compat_on_load() { rocm_compat_bind(CALLER); }
