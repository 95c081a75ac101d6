// Keeps rocBLAS to the Tensile folder beside it. See docs/internals.md.

#include <link.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "loader.h"

// rocBLAS takes the folder from the last loaded object with "rocblas." in its path, which may be
// another program's copy. So it is shown only itself.
EXPORT int hip_kernel_loader_iterate_phdr(int (*callback)(dl_phdr_info *, size_t, void *), void *data) {
    dl_phdr_info rocblas{};
    rocblas.dlpi_name = library_at(reinterpret_cast<void *>(callback))->path.c_str();
    return callback(&rocblas, sizeof rocblas, data);
}

// Another install's files do not fit this rocBLAS, and that install may still need the variable.
EXPORT const char *hip_kernel_loader_getenv(const char *name) {
    static std::atomic<bool> reported;
    const char *value = getenv(name);
    if (strcmp(name, "ROCBLAS_TENSILE_LIBPATH")) return value;
    if (value && *value && !reported.exchange(true))
        std::fprintf(stderr,
                     "warning: rocBLAS ignores %s=%s, and uses the files of its own environment.\n"
                     "Fix: unset %s\n",
                     name, value, name);
    return nullptr;
}

// rocblas_initialize() has no way to fail but this. After our message, it is no crash.
EXPORT void hip_kernel_loader_abort() {
    if (!has_refused()) std::abort();
    std::fflush(nullptr);
    _exit(1);
}
