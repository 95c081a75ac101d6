// Included by libwhisper, which knows what the user asked for.
#pragma once

#include <string>

#include "ggml-guard.h"
#include "whisper.h"

// Our ggml has no backend built in, and programs written for whisper.cpp load none.
inline void whisper_guard_load_backends() {
    if (!ggml_backend_reg_count()) ggml_backend_load_all();
    ggml_guard_expect_cpu();
}

inline bool whisper_guard_allows_load(const whisper_context_params & params) {
    whisper_guard_load_backends();
    if (!params.use_gpu) return true;
    int count = 0;
    for (size_t index = 0; index < ggml_backend_dev_count(); index++) {
        auto type = ggml_backend_dev_type(ggml_backend_dev_get(index));
        count += type == GGML_BACKEND_DEVICE_TYPE_GPU || type == GGML_BACKEND_DEVICE_TYPE_IGPU;
    }
    const char * work = "the speech model";
    if (!count) return ggml_guard_allows_cpu("No GPU is usable", work, ggml_guard_no_gpu_cause());
    if (params.gpu_device < 0 || params.gpu_device >= count) {
        std::string reason = "There is no GPU " + std::to_string(params.gpu_device);
        std::string fix = "Fix: pass --device (gpu_device in Python) a number from 0 to " + std::to_string(count - 1);
        return ggml_guard_allows_cpu(reason.c_str(), work, fix.c_str());
    }
    const char * inherited = ggml_guard_inherited_gpu();
    if (inherited) ggml_guard_refuse(inherited);
    return !inherited;
}

inline bool whisper_guard_allows_voice_detection(const whisper_vad_context_params & params) {
    whisper_guard_load_backends();
    return !params.use_gpu || ggml_guard_allows_cpu("whisper.cpp detects voices on no GPU", "that",
                                                    "Fix: leave out --use-gpu (use_gpu in a program)");
}
