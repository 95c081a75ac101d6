#include "on_demand.h"

#include <mutex>
#include <unordered_map>

extern "C" bool library_unpack_unit(struct library *library, uint32_t unit);

namespace {

struct Unit {
    struct library *library;
    uint32_t index;
};

struct Waiting {
    std::mutex mutex;
    std::unordered_map<void **, Unit> units;
    // Several units may hold one instance of a template, and HIP may take any of them.
    std::unordered_multimap<const void *, Unit> kernels;
};

// Never freed: a library may launch from its destructors.
Waiting &waiting = *new Waiting;

} // namespace

void on_demand_add_unit(void **handle, struct library *library, uint32_t unit) {
    std::lock_guard lock(waiting.mutex);
    waiting.units[handle] = {library, unit};
}

void on_demand_add_kernel(void **handle, const void *kernel) {
    std::lock_guard lock(waiting.mutex);
    auto unit = waiting.units.find(handle);
    if (unit != waiting.units.end()) waiting.kernels.emplace(kernel, unit->second);
}

bool on_demand_unpack(const void *kernel) {
    std::lock_guard lock(waiting.mutex);
    auto [first, end] = waiting.kernels.equal_range(kernel);
    bool damaged = false;
    for (auto each = first; each != end; ++each)
        damaged |= !library_unpack_unit(each->second.library, each->second.index);
    waiting.kernels.erase(first, end);
    return damaged;
}
