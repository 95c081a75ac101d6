// load HIP LIBRARY [after] [global] [thread] [reopen]: opens a ROCm library in one of the ways in
// which programs do, and prints what it computes.
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char **words;
static void *library;

static int asked(const char *word) {
    for (char **each = words + 3; *each; each++)
        if (!strcmp(*each, word)) return 1;
    return 0;
}

static void *opened(const char *name) {
    void *handle = dlopen(name, RTLD_NOW | (asked("global") ? RTLD_GLOBAL : RTLD_LOCAL));
    if (!handle) exit(printf("%s\n", dlerror()) > 0);
    return handle;
}

#define CALL(from, name, ...) \
    if (((int (*)())dlsym(from, name))(__VA_ARGS__)) exit(printf("%s failed\n", name) > 0)

static void compile(void) {
    const char *source = "extern \"C\" __global__ void f(float *x) { *x = sinf(*x); }";
    void *program;
    CALL(library, "hiprtcCreateProgram", &program, source, "f.hip", 0, NULL, NULL);
    CALL(library, "hiprtcCompileProgram", program, 0, NULL);
    CALL(library, "hiprtcDestroyProgram", &program);
    puts("compiled");
}

static void compute(void) {
    enum { NORMAL = 111, ANY_DIRECTION = 4 };
    float values[] = {1, 2, 3, 4}, two = 2, zero = 0, *a, *c;
    void *handle;
    CALL(library, "hipMalloc", &a, sizeof values);
    CALL(library, "hipMalloc", &c, sizeof values);
    CALL(library, "hipMemcpy", a, values, sizeof values, ANY_DIRECTION);
    CALL(library, "hipMemcpy", c, a, sizeof values, ANY_DIRECTION);
    if (dlsym(library, "rocblas_sscal")) {
        int portable = dlsym(library, "hipblasSscal") != NULL;
        CALL(library, portable ? "hipblasCreate" : "rocblas_create_handle", &handle);
        CALL(library, portable ? "hipblasSscal" : "rocblas_sscal", handle, 4, &two, a, 1);
        CALL(library, portable ? "hipblasSgemm" : "rocblas_sgemm", handle, NORMAL, NORMAL, 2, 2, 2,
             &two, a, 2, a, 2, &zero, c, 2);
        CALL(library, portable ? "hipblasDestroy" : "rocblas_destroy_handle", handle);
    }
    CALL(library, "hipMemcpy", values, c, sizeof values, ANY_DIRECTION);
    printf("%g %g %g %g\n", values[0], values[1], values[2], values[3]);
}

static void *open_library(void *unused) {
    library = opened(words[2]);
    return unused;
}

int main(int count, char **arguments) {
    if (count < 3) return 2;
    words = arguments;
    void *memory;
    if (asked("after")) CALL(opened(words[1]), "hipMalloc", &memory, (size_t)16);
    for (int round = 0; round <= asked("reopen"); round++) {
        if (round) dlclose(library);
        pthread_t thread;
        if (!asked("thread")) open_library(NULL);
        else if (pthread_create(&thread, NULL, open_library, NULL) || pthread_join(thread, NULL)) return 2;
        if (strstr(words[2], "libhiprtc")) compile();
        else compute();
    }
}
