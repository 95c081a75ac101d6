// Stand-ins for imports of repackaged libraries: those above our glibc and libstdc++
// floors, those of libraries that we leave out, and one that avoids a crash. The names
// are our own, so that nothing else in the process binds to them.

#include <dlfcn.h>
#include <sys/random.h>

#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cxxabi.h>
#include <exception>
#include <ios>

// From GCC 13 on, code counts on libstdc++ to set up the standard streams, which an
// older libstdc++ does only when asked.
static std::ios_base::Init streams;

extern "C" {

// Imported only to tie a library to a libstdc++ that does the above.
void rocm_compat_init_streams() {}

[[noreturn]] void rocm_compat_call_terminate(void *exception) noexcept {
    // Catching it first lets the terminate handler report it.
    if (exception) abi::__cxa_begin_catch(exception);
    std::terminate();
}

uint32_t rocm_compat_arc4random() {
    uint32_t value;
    while (getrandom(&value, sizeof value, 0) != sizeof value)
        if (errno != EINTR) std::abort();
    return value;
}

// Debian's ROCR keeps an assertion that AMD's builds leave out: its image library takes the first
// revision of Van Gogh (gfx1033) for an unknown chip, and aborts. In the Navi family that revision
// gets the same settings, with no assertion.
int rocm_compat_query_gpu_info(void *device, uint32_t *info) {
    constexpr uint32_t family_index = 3, navi = 143, van_gogh = 144;
    auto query = reinterpret_cast<int (*)(void *, uint32_t *)>(
        dlsym(RTLD_DEFAULT, "amdgpu_query_gpu_info"));
    int status = query ? query(device, info) : -ENOSYS;
    if (!status && info[family_index] == van_gogh) info[family_index] = navi;
    return status;
}

// Any function of rocSOLVER. The result is rocblas_status_not_implemented.
int rocm_compat_no_solver() { return 2; }

[[noreturn]] void rocm_compat_unavailable() {
    std::fputs("comgr's LLVM called z3, libedit, libxml2 or libffi, which rocm-stack leaves out.\n"
               "Fix: report this to rocm-stack, with the program that caused it.\n",
               stderr);
    std::abort();
}
}
