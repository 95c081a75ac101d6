// Links hipBLAS to rocSOLVER if that is installed. Only its LAPACK functions need it.

#include <dlfcn.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <cstring>

#include "second_rocm.h"

namespace {

const char *cause = "which is not installed.\nFix: conda install rocsolver-<gfx>, for the target that rocm-doctor names";

int no_solver() {
    constexpr int not_implemented = 2;
    static std::atomic<bool> reported;
    if (!reported.exchange(true)) std::fprintf(stderr, "hipBLAS's LAPACK functions need rocSOLVER, %s\n", cause);
    return not_implemented;
}

} // namespace

// Before its constructors, as if it were linked: HIP unpacks all the code of a library that comes later.
EXPORT void rocm_compat_on_hipblas_load() {
    const Library hipblas = Process().holder(CALLER);
    const std::string path = hipblas.folder() + "librocsolver.so.0";
    void *solver = nullptr;
    if (!access(path.c_str(), F_OK) && !(solver = dlopen(path.c_str(), RTLD_LAZY)))
        cause = "which does not load.\nFix: run rocm-doctor";
    hipblas.edit_imports([&](const char *symbol, char **place, ptrdiff_t) {
        if (strncmp(symbol, "rocsolver_", strlen("rocsolver_"))) return;
        void *function = solver ? dlsym(solver, symbol) : nullptr;
        *place = static_cast<char *>(function ? function : reinterpret_cast<void *>(no_solver));
    });
    rocm_compat_bind(CALLER);
}
