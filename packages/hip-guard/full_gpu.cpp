#include "full_gpu.h"

#include <atomic>
#include <cstdio>

#include "hip.h"

namespace {

constexpr size_t mebibyte = 1 << 20;
// The first stream needs a page for each of two queues, and a block of 2 MiB for HIP's own kernels.
constexpr size_t room_for_a_stream = 4 * mebibyte, room_for_any_code = 256 * mebibyte;

struct Failure {
    const char *begin, *end;
    int device;
    Failure *next;
};
std::atomic<Failure *> failures;

int current_device() {
    int device = -1;
    (void)runtime.hipGetDevice_fn(&device);
    return device;
}

// Empty if the GPU has that much.
std::string shortage(size_t needed) {
    size_t free, total;
    if (runtime.hipMemGetInfo_fn(&free, &total) || free >= needed) return "";
    return "GPU " + std::to_string(current_device()) + ", which is out of memory: " + std::to_string(free / mebibyte) +
           " MiB are free.\nFix: stop the programs that use this GPU, or allocate less on it, and start again";
}

} // namespace

bool has_room_for_a_stream() {
    std::string cause = shortage(room_for_a_stream);
    if (!cause.empty()) std::fprintf(stderr, "HIP error: no stream can be made on %s\n", cause.c_str());
    return cause.empty();
}

std::string note_if_out_of_memory(const Library &library) {
    std::string cause = shortage(room_for_any_code);
    if (cause.empty()) return cause;
    auto [begin, end] = library.extent();
    auto failure = new Failure{begin, end, current_device(), failures};
    while (!failures.compare_exchange_weak(failure->next, failure)) continue;
    return cause;
}

bool ran_out_of_memory(const void *address) {
    for (const Failure *each = failures; each; each = each->next)
        if (each->begin <= address && address < each->end && each->device == current_device()) return true;
    return false;
}
