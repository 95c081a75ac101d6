// Someone's own program on ggml, which knows nothing of the guard. It multiplies two matrices.
//
// Arguments: how it chooses its backend; and, if the GPU is to be crowded, before which step.

#include <dlfcn.h>
#include <ggml-alloc.h>
#include <ggml-backend.h>
#include <stdio.h>
#include <string.h>

enum { SIZE = 64 };

static ggml_backend_t choose(const char * how) {
    if (!strcmp(how, "best")) return ggml_backend_init_best();
    if (!strcmp(how, "named")) return ggml_backend_init_by_name("CPU", NULL);
    if (!strcmp(how, "first")) return ggml_backend_dev_init(ggml_backend_dev_get(0), NULL);
    ggml_backend_t gpu = ggml_backend_init_by_type(GGML_BACKEND_DEVICE_TYPE_GPU, NULL);
    return gpu ? gpu : ggml_backend_init_by_type(GGML_BACKEND_DEVICE_TYPE_CPU, NULL);
}

// As another program would.
static void take_the_memory(void) {
    int (*hip_malloc)(void **, size_t) = dlsym(dlopen("libggml-hip.so", RTLD_NOW | RTLD_NOLOAD), "hipMalloc");
    void * taken;
    for (size_t size = (size_t) 1 << 36; size >= 4096; size /= 2)
        while (!hip_malloc(&taken, size)) continue;
}

int main(int count, char ** arguments) {
    const char * crowded = count > 2 ? arguments[2] : "";
    ggml_backend_load_all();
    ggml_backend_t backend = choose(arguments[1]);
    if (!backend) return puts("NO BACKEND"), 3;

    struct ggml_context * context = ggml_init((struct ggml_init_params){1 << 20, NULL, true});
    struct ggml_tensor * ones = ggml_new_tensor_2d(context, GGML_TYPE_F32, SIZE, SIZE);
    struct ggml_tensor * product = ggml_mul_mat(context, ones, ones);
    struct ggml_cgraph * graph = ggml_new_graph(context);
    ggml_build_forward_expand(graph, product);
    if (!ggml_backend_alloc_ctx_tensors(context, backend)) return puts("NO BUFFER"), 3;

    static float values[SIZE * SIZE];
    for (int i = 0; i < SIZE * SIZE; i++) values[i] = 1;
    if (!strcmp(crowded, "copy")) take_the_memory();
    ggml_backend_tensor_set(ones, values, 0, sizeof values);
    if (*crowded) take_the_memory();
    if (!strcmp(crowded, "wait")) ggml_backend_synchronize(backend);
    enum ggml_status status = ggml_backend_graph_compute(backend, graph);
    if (status) return printf("STATUS %d\n", status), 3;
    ggml_backend_tensor_get(product, values, 0, sizeof values);
    printf("RESULT %g on %s\n", values[0], ggml_backend_name(backend));
}
