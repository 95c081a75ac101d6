// Stand-ins for imports above our glibc and libstdc++ floors, and for those of libraries that
// we leave out. The names are our own, so that nothing else in the process binds to them.

#include <sys/random.h>

#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <cxxabi.h>
#include <exception>
#include <ios>
#include <string>

// From GCC 13 on, code counts on libstdc++ to set up the standard streams, which an
// older libstdc++ does only when asked.
static std::ios_base::Init streams;

#pragma GCC visibility push(default)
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

// For std::string::replace, when the new text lies in the string itself and there is room.
void rocm_compat_replace_in_place(void *, char *at, size_t old_size, const char *text, size_t size, size_t tail) {
    const std::string copy(text, size);
    std::memmove(at + size, at + old_size, tail);
    copy.copy(at, size);
}

[[noreturn]] void rocm_compat_unavailable() {
    std::fputs("comgr's LLVM called z3, libedit, libxml2 or libffi, which rocm-stack leaves out.\n"
               "Fix: report this to rocm-stack, with the program that caused it.\n",
               stderr);
    std::abort();
}
}
#pragma GCC visibility pop
