// Shows the clang inside comgr this environment's headers.

#include <cstdlib>
#include <cstring>
#include <string>

#include "loaded.h"

// That variable's folders come after the program's own -I, and before the system's.
EXPORT const char *rocm_compat_clang_getenv(const char *name) {
    const char *value = getenv(name);
    if (strcmp(name, "CPLUS_INCLUDE_PATH")) return value;
    thread_local std::string folders;
    folders = Process().holder(CALLER).folder() + "../include";
    if (value && *value) folders = value + (':' + folders);
    return folders.c_str();
}
