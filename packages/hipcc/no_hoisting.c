// A plugin for clang and lld that switches off an optimisation of LLVM 22, which miscompiles
// kernels and has no option. repack/llvm_hoisting.py makes the same edit to comgr's LLVM.

#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static const uint8_t no_block[] = {0xb8, 0, 0, 0, 0}; // mov $0, %eax

// The hoisting starts by asking for a block's successor, and gives up if there is none.
// Returns what went wrong, or null.
static const char *switch_off(void) {
    // The code of the pass lies between the first two.
    uint8_t *start = dlsym(RTLD_DEFAULT, "_ZN4llvm24createStructurizeCFGPassEb");
    const uint8_t *end = dlsym(RTLD_DEFAULT, "_ZN4llvm29createTailCallEliminationPassEv");
    const uint8_t *asked = dlsym(RTLD_DEFAULT, "_ZNK4llvm10BasicBlock18getSingleSuccessorEv");
    uint8_t *call = NULL;
    int calls = 0;
    for (uint8_t *at = start; start && (uintptr_t)at + sizeof no_block <= (uintptr_t)end; at++) {
        int32_t distance;
        memcpy(&distance, at + 1, sizeof distance);
        if (*at == 0xe8 && (uintptr_t)at + sizeof no_block + distance == (uintptr_t)asked) call = at, calls++;
    }
    // Upstream's fix asks a second time.
    if (calls == 2) return NULL;
    if (calls != 1) return "this build of it is not known";

    uint8_t *page = call - (uintptr_t)call % sysconf(_SC_PAGESIZE);
    const size_t size = call + sizeof no_block - page;
    if (mprotect(page, size, PROT_READ | PROT_WRITE | PROT_EXEC)) return "this machine forbids the change";
    memcpy(call, no_block, sizeof no_block);
    mprotect(page, size, PROT_READ | PROT_EXEC);
    return NULL;
}

__attribute__((constructor)) static void on_load(void) {
    const char *problem = switch_off();
    if (problem)
        fprintf(stderr, "warning: LLVM 22 can miscompile kernels, and hipcc cannot prevent that: %s.\n"
                        "Fix: conda update hipcc, or compile with -O0\n", problem);
}

// llvm::PassPluginLibraryInfo. It adds no pass.
struct Plugin {
    uint32_t interface;
    const char *name, *version;
    void (*add_passes)(void *);
    void *before_code_generation;
};

static void add_none(void *builder) { (void)builder; }

struct Plugin llvmGetPassPluginInfo(void) { return (struct Plugin){2, "no-hoisting", "1", add_none, NULL}; }
