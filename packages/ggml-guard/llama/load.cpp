// Decides what to say when a model is about to run on the CPU.

#include <set>
#include <string>

#include "llama-guard.h"
#include "notice.h"

namespace {

using llama_guard::allows_cpu;
using llama_guard::hint;

ggml_backend_dev_t first_gpu() {
    ggml_backend_dev_t discrete = ggml_backend_dev_by_type(GGML_BACKEND_DEVICE_TYPE_GPU);
    return discrete ? discrete : ggml_backend_dev_by_type(GGML_BACKEND_DEVICE_TYPE_IGPU);
}

bool judge(bool asked_for_layers, bool gets_layers) {
    ggml_backend_dev_t gpu = first_gpu();
    if (!gpu && asked_for_layers) return allows_cpu("No GPU is usable", "the model", llama_guard_no_gpu_cause());
    if (!gpu && llama_guard_left_out())
        hint(std::string("This machine's GPU is not usable.\n") + llama_guard_no_gpu_cause());
    if (!gpu || gets_layers) return true;
    std::string name = ggml_backend_dev_description(gpu);
    if (asked_for_layers)
        return allows_cpu("No layer fits in the free memory of " + name, "the model",
                          "Fix: stop the programs that use this GPU, or ask for a smaller context with -c");
    hint(name + " is usable, but the model was given no GPU layers, so it runs on the CPU.\n"
                "Fix: pass n_gpu_layers=-1 in Python, or -ngl all to a tool");
    return true;
}

} // namespace

bool llama_guard_allows_load(const char * path, const llama_model_params & params) {
    bool chose_devices = params.devices || (params.split_mode == LLAMA_SPLIT_MODE_NONE && params.main_gpu < 0);
    if (params.vocab_only || chose_devices) return true;

    // The tools make trial loads to see how many layers fit, and may settle on none.
    static thread_local std::set<std::string> tried_with_layers;
    bool gets_layers = params.n_gpu_layers != 0;
    if (params.no_alloc) {
        if (gets_layers) tried_with_layers.insert(path);
        return true;
    }
    return judge(tried_with_layers.erase(path) || gets_layers, gets_layers);
}
