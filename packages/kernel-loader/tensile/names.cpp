// rocBLAS is shown a relabelled target as its origin. This leads the file names that it makes
// of that back to the GPU's own copies. See docs/internals.md.

#include <glob.h>
#include <hip/hip_runtime_api.h>
#include <unistd.h>

#include <cstring>
#include <fstream>
#include <string>

#include "glob_literal.h"
#include "loader.h"
#include "origin.h"

namespace {

Names names_of(int device, const void *in_rocblas) {
    hipDeviceProp_t properties;
    if (hipGetDeviceProperties(&properties, device) != hipSuccess) return {};
    return ::names_of(properties, in_rocblas);
}

Names current_names(const void *in_rocblas) {
    int device;
    return hipGetDevice(&device) == hipSuccess ? names_of(device, in_rocblas) : Names{};
}

// Only in the file's own name: a folder above it may be named after a target too.
std::string renamed(std::string path, const std::string &from, const std::string &to) {
    size_t at = path.find(from, path.rfind('/') + 1);
    return at == path.npos ? path : path.replace(at, from.size(), to);
}

std::string own_copy(const std::string &path, const Names &names) {
    return renamed(path, names.origin, names.own);
}

// rocBLAS puts its folder into a pattern as it is, though it may be named like `env [1]`.
std::string with_literal_folder(const std::string &pattern) {
    size_t name_at = pattern.rfind('/') + 1;
    return glob_literal(pattern.substr(0, name_at)) + pattern.substr(name_at);
}

} // namespace

EXPORT hipError_t hip_kernel_loader_device_properties(hipDeviceProp_t *properties, int device) {
    // rocBLAS asks about the current device when it makes a handle, which is its last chance to
    // fail without aborting. rocBLAS 4 ignores a status here, but every version turns an exception into one.
    if (is_refused(device, CALLER)) throw_refusal();
    return properties_as_origin(properties, device, CALLER);
}

EXPORT int hip_kernel_loader_access(const char *path, int mode) {
    if (!strstr(path, "/TensileLibrary")) return access(path, mode);
    return access(own_copy(path, current_names(CALLER)).c_str(), mode);
}

EXPORT int hip_kernel_loader_glob(const char *pattern, int flags,
                                  int (*on_error)(const char *, int), glob_t *found) {
    Names names = current_names(CALLER);
    int status = glob(with_literal_folder(own_copy(pattern, names)).c_str(), flags, on_error, found);
    // Tensile remembers by name which files it has loaded.
    for (size_t i = 0; !status && i < found->gl_pathc; i++)
        strcpy(found->gl_pathv[i], renamed(found->gl_pathv[i], names.own, names.origin).c_str());
    return status;
}

// Stands in for the constructor through which Tensile opens each of its files.
EXPORT void hip_kernel_loader_open_stream(void *stream, const std::string &path,
                                          std::ios::openmode mode) {
    std::string copy = own_copy(path, current_names(CALLER));
    // Indexes are read on a new thread, whose current GPU is the first. Any GPU's copy will do.
    int count = 0;
    if (path.find(".dat", path.rfind('/')) != path.npos && hipGetDeviceCount(&count) == hipSuccess)
        for (int device = 0; device < count && access(copy.c_str(), F_OK); device++)
            copy = own_copy(path, names_of(device, CALLER));
    new (stream) std::ifstream(copy, mode);
}
