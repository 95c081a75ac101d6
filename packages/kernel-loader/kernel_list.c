// Prints what a library registers with HIP, by loading it and standing in for HIP.
// Each line is the address of a unit's wrapper in the library, then maybe a kernel's name.

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const char *library;

static void print(const void *wrapper, const char *kernel) {
    Dl_info owner;
    // Its dependencies register too.
    if (dladdr(wrapper, &owner) && !strcmp(owner.dli_fname, library))
        printf("%tx %s\n", (const char *)wrapper - (const char *)owner.dli_fbase, kernel);
}

const void *__hipRegisterFatBinary(const void *wrapper) {
    print(wrapper, "");
    return wrapper;
}

const void *hip_kernel_loader_register(const void *wrapper) {
    return __hipRegisterFatBinary(wrapper);
}

void __hipRegisterFunction(const void *wrapper, const void *stub, const char *kernel) {
    (void)stub;
    print(wrapper, kernel);
}

// The real ones would take our handle for one of HIP's.
void __hipRegisterVar(void) {}
void __hipRegisterManagedVar(void) {}
void __hipRegisterSurface(void) {}
void __hipRegisterTexture(void) {}

int main(int argc, char **argv) {
    if (argc != 2) {
        fputs("usage: hip-kernel-list /PATH/TO/LIBRARY\n", stderr);
        return 2;
    }
    library = argv[1];
    if (!dlopen(library, RTLD_NOW)) {
        fprintf(stderr, "%s\n", dlerror());
        return 1;
    }
    // Destructors would unregister from the real HIP.
    _exit(fflush(stdout) != 0);
}
