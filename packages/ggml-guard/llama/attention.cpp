// Decides what to say when a layer is on a GPU that cannot compute its attention.

#include <string>

#include "llama-guard.h"

bool llama_guard_allows_node(const ggml_tensor * node, ggml_backend_dev_t device) {
    // Without flash attention it is plain matmuls, which the GPU has for every cache type.
    if (node->op != GGML_OP_FLASH_ATTN_EXT || ggml_backend_dev_type(device) == GGML_BACKEND_DEVICE_TYPE_CPU ||
        ggml_backend_dev_supports_op(device, node))
        return true;
    auto describe = [](const ggml_tensor * cache) {
        return std::string(ggml_type_name(cache->type)) + " with heads of " + std::to_string(cache->ne[0]);
    };
    std::string reason = std::string(ggml_backend_dev_description(device)) + " has no flash attention for this cache";
    std::string details =
        "K is " + describe(node->src[1]) + ", and V is " + describe(node->src[2]) + ".\n"
        "Fix: choose f16, q8_0 or q4_0 with -ctk and -ctv (type_k and type_v in Python), "
        "or else f16 with -fa off (flash_attn=False)";
    return ggml_guard_allows_cpu(reason.c_str(), "attention", details.c_str());
}
