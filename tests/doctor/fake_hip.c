/* Stands in for HIP and hipBLAS, to misbehave on demand: $FAULT says how. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int fault(const char *name) { return getenv("FAULT") && !strcmp(getenv("FAULT"), name); }

int hipGetDeviceCount(int *count) { return fault("no-device") ? 100 : (*count = 1, 0); }
int hipMemGetInfo(size_t *available, size_t *total) { return *available = *total = 1 << 30, 0; }
int hipMalloc(void **p, size_t size) { return fault("full") ? 2 : !(*p = malloc(size)); }
int hipMemcpy(void *to, void *from, size_t size) { return !memcpy(to, from, size); }
int hipFree(void *p) { return free(p), 0; }
int hipDeviceSynchronize(void) { return fault("status") ? 719 : 0; }
int hipblasDestroy(void) { return 0; }

int hipGetDevicePropertiesR0600(char *properties) {
    strcpy(properties, "Fake");
    strcpy(properties + 1160, fault("other-gpu") && getenv("HIP_VISIBLE_DEVICES") ? "gfx1036" : "gfx1100:xnack-");
    return 0;
}

int hipblasCreate(void) {
    dprintf(1, "last words\n");
    if (fault("crash") || getenv("ROCBLAS_LAYER") || getenv("HSA_OVERRIDE_GFX_VERSION")) abort();
    if (fault("exit")) _exit(0);
    if (fault("hang")) fork(), pause();
    return 0;
}

int hipblasSgemm(void *handle, int op_a, int op_b, int m, int n, int k, float *alpha, float *a,
                 int lda, float *b, int ldb, float *beta, float *c, int ldc) {
    for (int column = 0; column < n; column++)
        for (int row = 0; row < m; row++) {
            float sum = 0, *out = &c[row + column * ldc];
            for (int i = 0; i < k; i++)
                sum += a[fault("transposed") ? i + row * k : row + i * lda] * b[i + column * ldb];
            *out = *alpha * sum + *beta * *out;
        }
    if (fault("nan")) c[m * n - 1] = NAN;
    return 0;
}

int hipblasSgemv(void *handle, int op, int m, int k, float *alpha, float *a, int lda, float *x,
                 int step_x, float *beta, float *y) {
    if (fault("idle-gemv")) return 0;
    return hipblasSgemm(handle, op, op, m, 1, k, alpha, a, lda, x, k, beta, y, m);
}

int hipblasHgemm(void *handle, int op_a, int op_b, int m, int n, int k, _Float16 *alpha,
                 _Float16 *a, int lda, _Float16 *b, int ldb, _Float16 *beta, _Float16 *c, int ldc) {
    for (int column = 0; column < n && !fault("idle-hgemm"); column++)
        for (int row = 0; row < m; row++) {
            _Float16 sum = 0, *out = &c[row + column * ldc];
            for (int i = 0; i < k; i++) sum += a[row + i * lda] * b[i + column * ldb];
            *out = *alpha * sum + *beta * *out;
        }
    return 0;
}
