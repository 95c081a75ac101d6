// Loads libraries, and prints the seconds that it took and the process's peak memory in KiB.

#include <dlfcn.h>
#include <stdio.h>
#include <sys/resource.h>
#include <time.h>

int main(int count, char **paths) {
    struct timespec start, end;
    clock_gettime(CLOCK_MONOTONIC, &start);
    for (int i = 1; i < count; i++) {
        if (dlopen(paths[i], RTLD_LAZY)) continue;
        fprintf(stderr, "%s\n", dlerror());
        return 1;
    }
    clock_gettime(CLOCK_MONOTONIC, &end);
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf("%f %ld\n", end.tv_sec - start.tv_sec + (end.tv_nsec - start.tv_nsec) / 1e9, usage.ru_maxrss);
}
