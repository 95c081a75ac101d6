// Compiled into libllama, so that no work falls back to the CPU in silence.
// Nothing here takes a lock, which a forked child could inherit.
#pragma once

#include "llama.h"

extern "C" {

enum llama_guard_verdict {
    LLAMA_GUARD_HINT,
    LLAMA_GUARD_WARNING,
    LLAMA_GUARD_REFUSAL,
};

typedef void (*llama_guard_listener)(llama_guard_verdict verdict, const char * message);

// Sends this thread's messages to `listener`, or with null to stderr again. For the bindings.
LLAMA_API void llama_guard_listen(llama_guard_listener listener);

// Why no GPU is usable, with the fix.
LLAMA_API const char * llama_guard_no_gpu_cause(void);
}

// These tell the user what they find. A hint or a warning comes once in a process.
bool llama_guard_allows_load(const char * path, const llama_model_params & params);
bool llama_guard_allows_node(const ggml_tensor * node, ggml_backend_dev_t device_of_its_layer);

// Why the HIP backend left GPUs out, or null.
const char * llama_guard_left_out();
