// Decides what to say when a model is about to run on the CPU.

#include <set>
#include <string>

#include "llama-guard.h"

namespace {

void hint(const std::string & message) { ggml_guard_hint(message.c_str()); }

bool allows_cpu(const std::string & reason, const char * details) {
    return ggml_guard_allows_cpu(reason.c_str(), "the model", details);
}

bool judge(bool asked_for_layers, bool gets_layers) {
    ggml_backend_dev_t gpu = ggml_guard_first_gpu();
    if (!gpu && asked_for_layers) return allows_cpu("No GPU is usable", ggml_guard_no_gpu_cause());
    if (!gpu && ggml_guard_left_out())
        hint(std::string("This machine's GPU is not usable.\n") + ggml_guard_no_gpu_cause());
    if (!gpu || gets_layers) return true;
    std::string name = ggml_backend_dev_description(gpu);
    if (asked_for_layers)
        return allows_cpu("No layer fits in the free memory of " + name,
                          "Fix: stop the programs that use this GPU, or ask for a smaller context with -c");
    hint(name + " is usable, but the model was given no GPU layers, so it runs on the CPU.\n"
                "Fix: pass n_gpu_layers=-1 in Python, or -ngl all to a tool");
    return true;
}

} // namespace

bool llama_guard_allows_load(const char * path, const llama_model_params & params) {
    ggml_guard_expect_cpu();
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
