// What the guard says, and how it reaches the user. This part is in libggml-base.

#include <strings.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <utility>

#include "ggml-guard.h"

namespace {

thread_local ggml_guard_listener listener;

bool gpu_is_required() {
    const char * value = getenv("ROCM_STACK_REQUIRE_GPU");
    // Whoever mistypes a yes would rather have an error than the CPU.
    for (const char * no : {"", "0", "false", "no", "off"})
        if (!value || !strcasecmp(value, no)) return false;
    return true;
}

bool is_new(const std::string & message) {
    struct Said {
        std::string message;
        const Said * before;
    };
    static std::atomic<const Said *> last;
    auto * entry = new Said{message, last};
    do {
        for (const Said * said = entry->before; said; said = said->before)
            if (said->message == message) {
                delete entry;
                return false;
            }
    } while (!last.compare_exchange_strong(entry->before, entry));
    return true;
}

void say(ggml_guard_verdict verdict, const std::string & message) {
    if (verdict != GGML_GUARD_REFUSAL && !is_new(message)) return;
    if (listener) return listener(verdict, message.c_str());
    const char * labels[] = {"hint", "warning", "error"};
    // Not through the log, which the tools silence.
    fprintf(stderr, "%s: %s\n", labels[verdict], message.c_str());
}

} // namespace

bool (*ggml_guard_allows_start)(ggml_backend_dev_t) = [](ggml_backend_dev_t) { return true; };

ggml_guard_listener ggml_guard_listen(ggml_guard_listener chosen) { return std::exchange(listener, chosen); }

void ggml_guard_overhear(ggml_log_level level, const char * text) {
    if (listener && level == GGML_LOG_LEVEL_ERROR) listener(GGML_GUARD_LOGGED, text);
}

void ggml_guard_hint(const char * message) { say(GGML_GUARD_HINT, message); }

void ggml_guard_refuse(const char * message) { say(GGML_GUARD_REFUSAL, message); }

bool ggml_guard_allows_cpu(const char * reason, const char * work, const char * details) {
    if (gpu_is_required()) {
        say(GGML_GUARD_REFUSAL, std::string(reason) + ", and ROCM_STACK_REQUIRE_GPU forbids the CPU.\n" + details);
        return false;
    }
    say(GGML_GUARD_WARNING, std::string(reason) + ", so " + work + " runs on the CPU.\n" + details);
    return true;
}
