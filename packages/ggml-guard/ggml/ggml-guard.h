// Compiled into ggml, so that no program's work falls back to the CPU in silence.
// Nothing here takes a lock, which a forked child could inherit.
#pragma once

#include <ggml-backend.h>

#ifdef __cplusplus
extern "C" {
#endif

enum ggml_guard_verdict {
    GGML_GUARD_HINT,
    GGML_GUARD_WARNING,
    GGML_GUARD_REFUSAL,
    // A copy of an error that went to the log. Only listeners get these.
    GGML_GUARD_LOGGED,
};

typedef void (*ggml_guard_listener)(enum ggml_guard_verdict verdict, const char * message);

// Sends this thread's messages to `listener`, or with null to stderr again. Returns the one before.
GGML_API ggml_guard_listener ggml_guard_listen(ggml_guard_listener listener);
GGML_API void ggml_guard_overhear(enum ggml_log_level level, const char * text);

// A hint or a warning comes once in a process.
GGML_API void ggml_guard_hint(const char * message);
GGML_API void ggml_guard_refuse(const char * message);
// Warns that `work` runs on the CPU, for the `reason` given. Where a GPU is required it refuses
// instead, and returns false. The `details` end in a fix.
GGML_API bool ggml_guard_allows_cpu(const char * reason, const char * work, const char * details);

// For a program that knows what its user asked for, and speaks for itself. Until this is called,
// starting the CPU's backend with no GPU usable brings a warning.
GGML_API void ggml_guard_expect_cpu(void);

// The first discrete GPU, else the first integrated one, else null.
GGML_API ggml_backend_dev_t ggml_guard_first_gpu(void);
// Why no GPU is usable, with the fix.
GGML_API const char * ggml_guard_no_gpu_cause(void);
// Why the HIP backend left GPUs out, or null.
GGML_API const char * ggml_guard_left_out(void);

// These give null, or why this process, a forked child, would hang; with the fix.
GGML_API const char * ggml_guard_inherited_gpu(void);
// To be called before the thread computes on several CPU threads.
GGML_API const char * ggml_guard_inherited_threads(void);

// For ggml itself: the registry has a new device, and a backend is about to start.
GGML_API void ggml_guard_registered(ggml_backend_dev_t device);
GGML_API bool (*ggml_guard_allows_start)(ggml_backend_dev_t device);

#ifdef __cplusplus
}

#include <new>

// What the HIP backend throws where a call has no way to fail. The cause has been logged.
struct ggml_guard_full_gpu : std::bad_alloc {
    const char * what() const noexcept override { return "a GPU is out of memory"; }
};
#endif
