// Stands in where HIP starts the HSA runtime, and work on a GPU.

#include <unistd.h>

#include <atomic>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <sstream>

#include "loaded.h"
#include "second_rocm.h"
#include "temporary_folder.h"
#include "topology.h"

constexpr int hsa_status_error = 0x1000, hsa_status_out_of_resources = 0x1008;

// The runtime reads as many entries as there are GPUs, and aborts on an empty one.
static bool has_empty_entry(const char *list, const Library &runtime) {
    if (!list) return false;
    std::istringstream entries(list);
    size_t left = read_gpus(runtime.folder()).size();
    for (std::string entry; left-- && std::getline(entries, entry, ',');)
        if (entry.find_first_not_of(" \t\n\v\f\r") == entry.npos) return true;
    return false;
}

// HIP reports any failure here as "no device".
EXPORT int rocm_compat_hsa_init() {
    if (!temporary_folder()) {
        const char *chosen = getenv("TMPDIR");
        std::fprintf(stderr,
                     "HIP cannot start: it needs a temporary folder, and can write neither to "
                     "TMPDIR (%s) nor to /tmp, /var/tmp, /dev/shm or the home folder.\n"
                     "Fix: set TMPDIR to a folder that can be written to\n",
                     chosen ? chosen : "not set");
        return hsa_status_error;
    }
    void *start = original(CALLER, "hsa_init", "hsa_iterate_agents");
    Process process;
    const Library &runtime = process.holder(start);
    if (const char *list = getenv("ROCR_VISIBLE_DEVICES"); has_empty_entry(list, runtime)) {
        std::fprintf(stderr, "HIP cannot start: ROCR_VISIBLE_DEVICES=%s has an empty entry.\n"
                             "Fix: remove the stray comma, or unset it\n", list);
        return hsa_status_error;
    }
    distrust_foreign_comgr(process, process.holder(CALLER));
    int status = reinterpret_cast<int (*)()>(start)();
    // The kernel driver gives a process's GPU memory to the first runtime that asks.
    if (const Library *other = process.copy_of(runtime); status && other)
        std::fprintf(stderr,
                     "%s cannot start, and this process also holds %s.\n"
                     "Fix: use the GPU through only one of them in each process\n",
                     runtime.path.c_str(), other->path.c_str());
    return status;
}

// The runtime crashes as it cleans up after a queue for which the GPU had no memory. Told that
// there is none, HIP shares a queue that it has; with no such queue it crashes too.
EXPORT int rocm_compat_queue_create(uint64_t gpu, uint32_t size, uint32_t type, void *callback, void *data,
                                    uint32_t private_size, uint32_t group_size, void **queue) {
    constexpr int node_id = 16, product_name = 0xa009, memory_available = 0xa015;
    static std::atomic<bool> has_queue[256];
    auto ask = reinterpret_cast<int (*)(uint64_t, int, void *)>(
        original(CALLER, "hsa_agent_get_info", "hsa_iterate_agents"));
    auto create = reinterpret_cast<decltype(&rocm_compat_queue_create)>(
        original(CALLER, "hsa_queue_create", "hsa_iterate_agents"));
    uint32_t node = 0;
    uint64_t available;
    ask(gpu, node_id, &node);
    bool is_first = !has_queue[node % std::size(has_queue)].exchange(true);
    if (ask(gpu, memory_available, &available) || available)
        return create(gpu, size, type, callback, data, private_size, group_size, queue);
    if (!is_first) return hsa_status_out_of_resources;
    char name[64] = "";
    ask(gpu, product_name, name);
    std::fprintf(stderr,
                 "HIP cannot start its default stream on %s, which is out of memory, and cannot go on.\n"
                 "Fix: stop the programs that use this GPU, or allocate less on it\n",
                 name);
    std::fflush(nullptr);
    _exit(1);
}
