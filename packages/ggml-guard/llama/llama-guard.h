// Compiled into libllama, which knows what the user asked for. These tell the user what they find.
#pragma once

#include "ggml-guard.h"
#include "llama.h"

bool llama_guard_allows_load(const char * path, const llama_model_params & params);
bool llama_guard_allows_node(const ggml_tensor * node, ggml_backend_dev_t device_of_its_layer);
