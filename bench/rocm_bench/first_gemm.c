// Measures a process from its start to its first finished GEMM.
//   first_gemm --start COMMAND...   prints the time, then becomes the command
//   first_gemm LIBROCBLAS           multiplies, checks, and prints the time and its peak memory
// It is not Python, whose own start would be a part of each figure.

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

enum { N = 64, NOT_TRANSPOSED = 111, TO_DEVICE = 1, TO_HOST = 2 };

static void *rocblas;

static _Noreturn void fail(const char *what, const char *why) {
    fprintf(stderr, "%s: %s\n", what, why);
    exit(1);
}

// Through rocBLAS's handle, a HIP function is that of the library which rocBLAS is linked to.
static void *function(const char *name) {
    void *found = dlsym(rocblas, name);
    if (!found) fail(name, dlerror());
    return found;
}

#define CALL(name, parameters, ...) \
    if (((int (*) parameters)function(name))(__VA_ARGS__)) fail(name, "it returned an error")

static void print_time(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    printf("%ld.%09ld\n", (long)now.tv_sec, now.tv_nsec);
    fflush(stdout);
}

int main(int count, char **arguments) {
    if (count < 2) fail(arguments[0], "it needs a library, or --start and a command");
    if (count > 2 && !strcmp(arguments[1], "--start")) {
        print_time();
        execv(arguments[2], arguments + 2);
        fail(arguments[2], "it cannot be run");
    }
    if (!(rocblas = dlopen(arguments[1], RTLD_LAZY))) fail(arguments[1], dlerror());

    static float a[N * N], square[N * N];
    for (int i = 0; i < N * N; i++) a[i] = i % 7 - 3;
    const float one = 1, zero = 0;
    void *handle, *input, *output;
    CALL("rocblas_create_handle", (void **), &handle);
    CALL("hipMalloc", (void **, size_t), &input, sizeof a);
    CALL("hipMalloc", (void **, size_t), &output, sizeof a);
    CALL("hipMemcpy", (void *, void *, size_t, int), input, a, sizeof a, TO_DEVICE);
    CALL("rocblas_sgemm",
         (void *, int, int, int, int, int, const float *, void *, int, void *, int, const float *,
          void *, int),
         handle, NOT_TRANSPOSED, NOT_TRANSPOSED, N, N, N, &one, input, N, input, N, &zero, output,
         N);
    CALL("hipMemcpy", (void *, void *, size_t, int), square, output, sizeof a, TO_HOST);
    print_time();

    for (int i = 0; i < N * N; i++) {
        float sum = 0;
        for (int k = 0; k < N; k++) sum += a[k * N + i % N] * a[i / N * N + k];
        if (sum != square[i]) fail("the GEMM", "its result is wrong");
    }
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf("%ld\n", usage.ru_maxrss);
    fflush(stdout);
    _exit(0);
}
