// hipBLASLt embeds no device code. All its kernels are in files, and it crashes if one is missing.

#include <hip/hip_runtime_api.h>
#include <unistd.h>

#include <cstdio>
#include <fstream>
#include <new>

#include "loader.h"
#include "manifest.h"

namespace {

constexpr Descriptor hipblaslt{pack_format, 0, {}, "libhipblaslt", "hipblaslt", "hipblaslt", "libhipblaslt"};

// Such a name has the two input types first: TensileLibrary_F8B8_..._gfx1201.dat.
bool is_for_8_bit_floats(const std::string &name) {
    return !name.rfind("TensileLibrary_F8", 0) || !name.rfind("TensileLibrary_B8", 0);
}

// Whether <stem>-<gfx> is installed and whole. Says why not, once in each thread.
bool has_package(const SplitLibrary &library, const std::string &stem, const std::string &gfx, const char *purpose) {
    thread_local std::string checked, problem;
    const std::string package = stem + "-" + gfx, manifest = manifest_path(library.prefix(), package);
    if (checked == manifest) return problem.empty();
    checked = manifest;
    problem = has_manifest(library.prefix(), package)
                  ? manifest_problem(library.prefix(), package)
                  : gfx + " has no kernels for " + purpose + " in this environment.\nFix: conda install " + package;
    if (!problem.empty()) std::fprintf(stderr, "%s\n", problem.c_str());
    return problem.empty();
}

bool lacks(const SplitLibrary &library, const std::string &path, const std::string &name) {
    const size_t gfx_at = name.rfind('_') + 1;
    const std::string gfx = name.substr(gfx_at, name.rfind('.') - gfx_at);
    if (is_for_8_bit_floats(name)) return !has_package(library, "hipblaslt-fp8", gfx, "hipBLASLt's 8-bit floats");
    if (name.rfind("TensileLibrary_", 0) || !access(path.c_str(), F_OK)) return false;
    // A solution's number may lead to the files of any target, which is no news.
    if (has_manifest(library.prefix(), library.part + "-" + gfx))
        has_package(library, hipblaslt.package, gfx, "this product of hipBLASLt");
    return true;
}

} // namespace

EXPORT void hip_kernel_loader_on_hipblaslt_load() {
    rocm_compat_bind(CALLER);
    open_library(Process().holder(CALLER), hipblaslt, "hipblaslt-base");
}

// Making a handle starts with this. An exception becomes its status, where an error ends the process.
EXPORT hipError_t hip_kernel_loader_hipblaslt_malloc(void **memory, size_t size) {
    if (!can_launch(CALLER)) throw_refusal();
    const hipError_t status = hipMalloc(memory, size);
    if (status == hipErrorOutOfMemory) throw std::bad_alloc();
    return status;
}

// For its softmax and the like, which take no handle.
EXPORT hipError_t hip_kernel_loader_load_file(hipModule_t *module, const char *path) {
    return can_launch(CALLER) ? hipModuleLoad(module, path) : hipErrorNoBinaryForGpu;
}

// Stands in for the constructor through which it opens each of its files.
EXPORT void hip_kernel_loader_open_hipblaslt_stream(void *stream, const std::string &path, std::ios::openmode mode) {
    const size_t name_at = path.rfind('/') + 1;
    const bool is_missing = lacks(*library_at(CALLER), path, path.substr(name_at));
    new (stream) std::ifstream(is_missing ? path.substr(0, name_at) + "no-solutions.dat" : path, mode);
}
