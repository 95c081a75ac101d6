#include "notice.h"

#include <strings.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>

#include "llama-guard.h"

namespace {

thread_local llama_guard_listener listener;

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

void say(llama_guard_verdict verdict, const std::string & message) {
    if (verdict != LLAMA_GUARD_REFUSAL && !is_new(message)) return;
    if (listener) return listener(verdict, message.c_str());
    const char * labels[] = {"hint", "warning", "error"};
    // Not through the log, which the tools silence.
    fprintf(stderr, "%s: %s\n", labels[verdict], message.c_str());
}

} // namespace

void llama_guard_listen(llama_guard_listener chosen) { listener = chosen; }

void llama_guard::hint(const std::string & message) { say(LLAMA_GUARD_HINT, message); }

bool llama_guard::allows_cpu(const std::string & reason, const std::string & work, const std::string & details) {
    if (gpu_is_required()) {
        say(LLAMA_GUARD_REFUSAL, reason + ", and ROCM_STACK_REQUIRE_GPU forbids the CPU.\n" + details);
        return false;
    }
    say(LLAMA_GUARD_WARNING, reason + ", so " + work + " runs on the CPU.\n" + details);
    return true;
}
