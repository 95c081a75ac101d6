// hipBLASLt embeds no device code. All its kernels are in files, and it crashes if one is missing.

#include <hip/hip_runtime_api.h>
#include <unistd.h>

#include <cstdio>
#include <fstream>

#include "loader.h"
#include "manifest.h"

namespace {

constexpr Descriptor hipblaslt{pack_format, 0, {}, "libhipblaslt", "hipblaslt", "hipblaslt", "hipblaslt"};

// Such a name has the two input types first: TensileLibrary_F8B8_..._gfx1201.dat.
bool is_for_8_bit_floats(const std::string &name) {
    return !name.rfind("TensileLibrary_F8", 0) || !name.rfind("TensileLibrary_B8", 0);
}

// Says why not, once in each thread.
bool has_8_bit_floats(const SplitLibrary &library, const std::string &gfx) {
    thread_local std::string checked, problem;
    const std::string package = "hipblaslt-fp8-" + gfx, manifest = manifest_path(library.prefix(), package);
    if (checked == manifest) return problem.empty();
    checked = manifest;
    problem = access(manifest.c_str(), F_OK)
                  ? gfx + " has no kernels for hipBLASLt's 8-bit floats in this environment.\nFix: conda install " + package
                  : manifest_problem(library.prefix(), package);
    if (!problem.empty()) std::fprintf(stderr, "%s\n", problem.c_str());
    return problem.empty();
}

} // namespace

EXPORT void hip_kernel_loader_on_hipblaslt_load() {
    rocm_compat_bind(CALLER);
    open_library(Process().holder(CALLER), hipblaslt);
}

// Making a handle starts with this. An exception becomes its status, where an error ends the process.
EXPORT hipError_t hip_kernel_loader_hipblaslt_malloc(void **memory, size_t size) {
    if (!can_launch(CALLER)) throw_refusal();
    return hipMalloc(memory, size);
}

// For its softmax and the like, which take no handle.
EXPORT hipError_t hip_kernel_loader_load_file(hipModule_t *module, const char *path) {
    return can_launch(CALLER) ? hipModuleLoad(module, path) : hipErrorNoBinaryForGpu;
}

// Stands in for the constructor through which it opens each of its files.
EXPORT void hip_kernel_loader_open_hipblaslt_stream(void *stream, const std::string &path, std::ios::openmode mode) {
    const size_t name_at = path.rfind('/') + 1, gfx_at = path.rfind('_') + 1;
    const std::string name = path.substr(name_at);
    // A solution's number may lead to the files of any target.
    const bool lacks = is_for_8_bit_floats(name)
                           ? !has_8_bit_floats(*library_at(CALLER), path.substr(gfx_at, path.rfind('.') - gfx_at))
                           : !name.rfind("TensileLibrary_", 0) && access(path.c_str(), F_OK);
    new (stream) std::ifstream(lacks ? path.substr(0, name_at) + "no-solutions.dat" : path, mode);
}
