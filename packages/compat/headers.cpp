// Shows the clang inside comgr this environment's headers.

#include <glob.h>

#include <cstdlib>
#include <cstring>
#include <string>

#include "glob_literal.h"
#include "loaded.h"

namespace {

// A file in each folder, in the order that clang has them. All but the first come with hipcc.
constexpr const char *kHeaders[] = {
    "include/.",
    "lib/gcc/*/*/include/c++/cstddef",
    "lib/gcc/*/*/include/c++/*-linux-gnu/bits",
    "lib/clang/*/include/stddef.h",
    "*-linux-gnu/sysroot/usr/include/stdio.h",
};

std::string header_folders(const std::string &prefix) {
    std::string folders;
    for (const char *header : kHeaders) {
        glob_t found{};
        if (!glob((glob_literal(prefix) + header).c_str(), 0, nullptr, &found)) {
            const std::string newest = found.gl_pathv[found.gl_pathc - 1];
            folders += (folders.empty() ? "" : ":") + newest.substr(0, newest.rfind('/'));
        }
        globfree(&found);
    }
    return folders;
}

} // namespace

// That variable's folders come after the program's own -I, and before the system's.
EXPORT const char *rocm_compat_clang_getenv(const char *name) {
    const char *value = getenv(name);
    if (strcmp(name, "CPLUS_INCLUDE_PATH")) return value;
    thread_local std::string folders;
    folders = header_folders(Process().holder(CALLER).folder() + "../");
    if (folders.empty()) return value;
    if (value && *value) folders = value + (':' + folders);
    return folders.c_str();
}
