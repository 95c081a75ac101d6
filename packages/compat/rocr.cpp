// Stand-ins that keep one odd GPU from taking down the HSA runtime, and the other GPUs with it.

#include <dlfcn.h>
#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <cstring>

#include "loaded.h"
#include "topology.h"

// Debian's ROCR keeps an assertion that AMD's builds leave out: its image library takes revision 0
// of three families for an unknown chip, and aborts. In the Navi family that revision gets the
// same settings, with no assertion.
EXPORT int rocm_compat_query_gpu_info(void *device, uint32_t *info) {
    constexpr uint32_t navi = 143, van_gogh = 144, rembrandt = 146, mendocino = 151;
    auto query = reinterpret_cast<int (*)(void *, uint32_t *)>(
        original(CALLER, "amdgpu_query_gpu_info", "amdgpu_device_initialize"));
    if (int status = query ? query(device, info) : -ENOSYS) return status;
    // The runtime is told the low four bits of the revision.
    uint32_t revision = info[1] & 0xf, &family = info[3];
    if (!revision && (family == van_gogh || family == rembrandt || family == mendocino)) family = navi;
    return 0;
}

namespace {

// The runtime calls that library's functions whether or not it has loaded.
bool wsl_would_crash() {
    if (access("/dev/dxg", F_OK) || dlopen("librocdxg.so", RTLD_LAZY)) return false;
    std::fputs("ROCm finds no GPU: this is WSL2, which rocm-stack does not support, and "
               "HSA_ENABLE_DXG_DETECTION asks for AMD's librocdxg.so, which does not load.\n"
               "Fix: use Linux itself, or AMD's own ROCm for WSL\n",
               stderr);
    return true;
}

bool gpu_would_crash(const Gpu &gpu, bool takes_old_doorbells) {
    constexpr unsigned doorbell_type = 0x3000, since_gfx900 = 0x2000;
    // The runtime tries a device several times.
    static std::atomic<bool> said[256];
    if (gpu.gfx.empty() && !said[gpu.render_minor % std::size(said)].exchange(true))
        std::fprintf(stderr,
                     "ROCm leaves out the GPU with PCI id %04x: the amdgpu driver is too old to name "
                     "its target.\nFix: update the Linux kernel; in a container, the host's\n",
                     gpu.device_id);
    return gpu.gfx.empty() || (!takes_old_doorbells && (gpu.capability & doorbell_type) < since_gfx900);
}

bool would_crash(const void *runtime, const char *path, bool takes_old_doorbells) {
    if (!std::strcmp(path, "/dev/dxg")) return wsl_would_crash();
    unsigned render_minor;
    if (std::sscanf(path, "/dev/dri/renderD%u", &render_minor) != 1) return false;
    for (const Gpu &gpu : read_gpus(Process().holder(runtime).folder()))
        if (gpu.render_minor == render_minor) return gpu_would_crash(gpu, takes_old_doorbells);
    return false;
}

// The runtime passes over a device that is absent.
int open_unless_fatal(const void *runtime, const char *path, int flags, mode_t mode, bool takes_old_doorbells) {
    if (!would_crash(runtime, path, takes_old_doorbells)) return open(path, flags, mode);
    errno = ENOENT;
    return -1;
}

} // namespace

// `mode` is a variadic argument, which x86-64 passes like any other; open ignores it if it is not needed.
EXPORT int rocm_compat_open(const char *path, int flags, mode_t mode) {
    return open_unless_fatal(CALLER, path, flags, mode, true);
}

// From ROCm 7 on, the runtime also fails to start if it meets a GPU older than gfx900, even a hidden one.
EXPORT int rocm_compat_open_from_gfx900(const char *path, int flags, mode_t mode) {
    return open_unless_fatal(CALLER, path, flags, mode, false);
}
