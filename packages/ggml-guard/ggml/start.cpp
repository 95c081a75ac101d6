// Decides what to say when any program starts a backend.

#include <unistd.h>

#include <atomic>
#include <cstring>

#include "ggml-guard.h"

#define USE_SPAWN \
    " not survive a fork.\n" \
    "Fix: start the process with multiprocessing.get_context(\"spawn\"), or in C fork before that"

namespace {

std::atomic<bool> cpu_is_expected;
// The process that started the GPU runtime, if any did.
std::atomic<pid_t> gpu_owner;

bool is_hip(ggml_backend_dev_t device) {
    ggml_backend_reg_t backend = ggml_backend_dev_backend_reg(device);
    return backend && !strcmp(ggml_backend_reg_name(backend), "ROCm");
}

bool allows_start(ggml_backend_dev_t device) {
    if (is_hip(device) && ggml_guard_inherited_gpu()) {
        ggml_guard_refuse(ggml_guard_inherited_gpu());
        return false;
    }
    if (cpu_is_expected || ggml_backend_dev_type(device) != GGML_BACKEND_DEVICE_TYPE_CPU || ggml_guard_first_gpu())
        return true;
    return ggml_guard_allows_cpu("No GPU is usable", "this program", ggml_guard_no_gpu_cause());
}

} // namespace

void ggml_guard_registered(ggml_backend_dev_t device) {
    ggml_guard_allows_start = allows_start;
    if (!gpu_owner && is_hip(device)) gpu_owner = getpid();
}

void ggml_guard_expect_cpu() { cpu_is_expected = true; }

ggml_backend_dev_t ggml_guard_first_gpu() {
    ggml_backend_dev_t discrete = ggml_backend_dev_by_type(GGML_BACKEND_DEVICE_TYPE_GPU);
    return discrete ? discrete : ggml_backend_dev_by_type(GGML_BACKEND_DEVICE_TYPE_IGPU);
}

const char * ggml_guard_inherited_gpu() {
    if (!gpu_owner || gpu_owner == getpid()) return nullptr;
    return "This process was forked after its parent had started the GPU runtime, which does" USE_SPAWN;
}

const char * ggml_guard_inherited_threads() {
    // OpenMP keeps a pool for each thread that has computed, and a child waits for it forever.
    static thread_local const pid_t owner = getpid();
    if (owner == getpid()) return nullptr;
    return "This process was forked after its parent had run a model, whose CPU threads do" USE_SPAWN;
}
