// Stands in for three of rocSOLVER's imports. It keeps its kernels with races from running in more
// than one wave, and scales the matrices of its eigensolvers. See docs/races.md.

#include <dlfcn.h>
#include <hip/hip_runtime_api.h>
#include <hip_kernel_loader.h>
#include <rocblas/rocblas.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <unordered_map>

#include "scaling.h"

#define EXPORT extern "C" __attribute__((visibility("default")))

extern "C" void __hipRegisterFunction(void **unit, const void *kernel, char *function, const char *name,
                                      unsigned limit, void *thread, void *block, void *block_size, void *grid_size,
                                      int *wave_size);

namespace {

using namespace rocsolver::mended;

// The version whose workspaces our kernels are known to fit, as its names start.
constexpr char version[] = "_ZN9rocsolver6v33200L";

enum Remedy {
    our_kernel,
    // rocSOLVER has a kernel for each number of columns, with a thread for each. Ours is told the number.
    our_kernel_for_any_columns,
    // Ours scales, so it also serves sizes that have no race.
    our_kernel_always,
    // Its own kernel works with any number of threads.
    one_wave,
    no_race,
};

struct Fault {
    const char *kernel;
    Remedy remedy = our_kernel;
    // Of rocSOLVER's kernel, if ours takes one more.
    int arguments = 0;
    Scaling scaling = {};
    bool seen = false;
};

Fault faults[] = {
    {"potf2_kernel_small"},
    {"getri_kernel_small", our_kernel_for_any_columns, 10},
    {"sytf2_kernel_upper"},
    {"sytf2_kernel_lower"},
    {"sytrf_kernel_upper"},
    {"sytrf_kernel_lower"},
    {"lasyf_kernel_upper"},
    {"lasyf_kernel_lower"},
    {"stein_kernel"},
    {"syevj_small_kernel", our_kernel_always},
    {"syevj_init", no_race, 0, {Step::jacobi_start}},
    {"syevj_finalize", no_race, 0, {Step::jacobi_end}},
    {"gesdd_flip_signs", no_race, 0, {Step::singular_values}},
    {"sterf_kernel", no_race, 0, {Step::whole, 9, 0, 5, &dim3::x}},
    {"steqr_kernel", no_race, 0, {Step::whole, 13, 0, 9, &dim3::y}},
    {"stedc_solve_kernel", one_wave, 0, {Step::leaves, 14, 1, 10, &dim3::y}},
    {"stedc_copyD", no_race, 0, {Step::merged}},
    {"stedcj_solve_kernel", no_race, 0, {Step::leaves, 13, 0, 9, &dim3::z, 11}},
    {"stedcj_sort", no_race, 0, {Step::merged}},
    {"stedcx_split_kernel", no_race, 0, {Step::split, 15}},
    {"stedcx_solve_kernel", no_race, 0, {Step::leaves, 13, 0, 9, &dim3::z}},
    {"stedcx_synthesis_kernel", no_race, 0, {Step::merged}},
};

struct Mend {
    const Fault *fault;
    const void *ours;
    int columns;
    bool single, complex;
};

// By rocSOLVER's kernel. Only its constructors write to this, and a destructor may still launch.
auto &mends = *new std::unordered_map<const void *, Mend>;

[[noreturn]] void refuse(const char *cause, const char *kernel) {
    std::fprintf(stderr, "%s %s.\nFix: compare this rocSOLVER's source with docs/races.md, and update "
                         "packages/rocsolver-mends.\n", cause, kernel);
    std::exit(1);
}

void *own_library() {
    Dl_info self;
    dladdr(faults, &self);
    return dlopen(self.dli_fname, RTLD_NOW | RTLD_NOLOAD);
}

// `name` is mangled, so ours is found only if every type in its signature is the same.
Mend mend_for(const Fault &fault, const char *name, const char *signature) {
    Mend mend{&fault, nullptr, 0, strstr(signature, "If") != nullptr, strstr(signature, "complex") != nullptr};
    if (fault.remedy == one_wave || fault.remedy == no_race) return mend;
    std::string ours = "_ZN9rocsolver6mended" + std::to_string(strlen(fault.kernel)) + fault.kernel;
    if (fault.remedy == our_kernel_for_any_columns) {
        char *rest;
        mend.columns = std::strtol(signature + strlen("ILi"), &rest, 10);
        ours += std::string("ILi0") + rest + "i";
    } else {
        ours += signature;
    }
    static void *const library = own_library();
    if (!(mend.ours = dlsym(library, ours.c_str()))) refuse("Nothing replaces rocSOLVER's kernel", name);
    return mend;
}

} // namespace

EXPORT void rocsolver_mends_register(void **unit, const void *kernel, char *function, const char *name,
                                     unsigned limit, void *thread, void *block, void *block_size, void *grid_size,
                                     int *wave_size) {
    if (!strncmp(name, version, strlen(version))) {
        char *plain;
        const size_t length = std::strtoul(name + strlen(version), &plain, 10);
        for (Fault &fault : faults)
            if (!strncmp(plain, fault.kernel, length) && !fault.kernel[length]) {
                mends[kernel] = mend_for(fault, name, plain + length);
                fault.seen = true;
            }
    }
    __hipRegisterFunction(unit, kernel, function, name, limit, thread, block, block_size, grid_size, wave_size);
}

// For the build, once rocSOLVER is loaded.
EXPORT void rocsolver_mends_check() {
    for (const Fault &fault : faults)
        if (!fault.seen) refuse("rocSOLVER is of an unknown version, or no longer has", fault.kernel);
}

// rocSOLVER has no handle of its own, and never asks whether a launch worked. But each routine asks
// this before it computes, and returns no success if only the workspace's size is wanted.
EXPORT bool rocsolver_mends_is_size_query(rocblas_handle handle) {
    routine_info = nullptr;
    return rocblas_is_device_memory_size_query(handle) ||
           !hip_kernel_loader_can_launch(__builtin_return_address(0)) || !hip_kernel_loader_can_launch(faults);
}

EXPORT hipError_t rocsolver_mends_launch(const void *kernel, dim3 grid, dim3 block, void **arguments,
                                         size_t shared, hipStream_t stream) {
    const auto found = mends.find(kernel);
    if (found == mends.end()) return hipLaunchKernel(kernel, grid, block, arguments, shared, stream);

    Mend mend = found->second;
    // No wave is smaller, should HIP not tell.
    int device, lanes = 32;
    if (hipGetDevice(&device) == hipSuccess) (void)hipDeviceGetAttribute(&lanes, hipDeviceAttributeWarpSize, device);
    void *longer[16];
    const int threads = mend.columns ? mend.columns : int(block.x * block.y * block.z);
    if (mend.fault->remedy == our_kernel_always) {
        kernel = mend.ours, block = dim3(std::max(threads, 32));
    } else if (mend.fault->remedy != no_race && threads > lanes) {
        if (mend.ours) kernel = mend.ours;
        else block = dim3(lanes);
        if (mend.columns) {
            *std::copy_n(arguments, mend.fault->arguments, longer) = &mend.columns;
            arguments = longer;
        }
    }
    const auto launch = [&](void **given) { return hipLaunchKernel(kernel, grid, block, given, shared, stream); };
    const Scaling &scaling = mend.fault->scaling;
    if (scaling.step == Step::none) return launch(arguments);
    return mend.single ? launch_scaled<float>(scaling, mend.complex, grid, arguments, stream, launch)
                       : launch_scaled<double>(scaling, mend.complex, grid, arguments, stream, launch);
}
