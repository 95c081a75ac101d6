// Finds out why no GPU is usable.

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <signal.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <cstring>
#include <string>

#include "ggml-guard.h"

namespace {

constexpr const char * run_the_doctor = "\nFix: run rocm-doctor";

ggml_backend_reg_t hip_backend() { return ggml_backend_reg_by_name("ROCm"); }

// Not the real path: this library may be a symlink into a package cache.
std::string beside_this_library(const char * name) {
    Dl_info self;
    dladdr(run_the_doctor, &self);
    std::string path = self.dli_fname;
    return path.substr(0, path.rfind('/') + 1) + name;
}

std::string other_rocm_libraries() {
    std::string lines;
    dl_iterate_phdr(
        [](dl_phdr_info * library, size_t, void * found) {
            for (const char * name : {"/libhsa-runtime64", "/libamdhip64", "/librocblas", "/libhipblas"})
                if (strstr(library->dlpi_name, name))
                    *static_cast<std::string *>(found) += std::string("\nAlready loaded: ") + library->dlpi_name;
            return 0;
        },
        &lines);
    return lines;
}

std::string why_the_backend_is_absent() {
    std::string path = beside_this_library("libggml-hip.so");
    if (access(path.c_str(), F_OK))
        return "This environment has no " + path + ".\nFix: conda install the rocm-<gfx> that rocm-doctor detect names";
    if (dlopen(path.c_str(), RTLD_NOW))
        return "This program has not loaded " + path + ".\nFix: call ggml_backend_load_all()";
    std::string error = dlerror();
    return "The HIP backend does not load: " + error + other_rocm_libraries() + run_the_doctor;
}

// Runs the doctor to its end, in surroundings of its own whatever this process has closed or ignored.
void run_doctor(int output) {
    std::string doctor = beside_this_library("../bin/rocm-doctor"), command = "explain";
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&files, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    sigset_t child_ended;
    sigemptyset(&child_ended);
    sigaddset(&child_ended, SIGCHLD);
    posix_spawnattr_setsigdefault(&attributes, &child_ended);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);
    char * arguments[] = {doctor.data(), command.data(), nullptr};
    pid_t child;
    // With SIGCHLD ignored the wait fails, but only once the child has ended.
    if (!posix_spawn(&child, doctor.c_str(), &files, &attributes, arguments, environ))
        TEMP_FAILURE_RETRY(waitpid(child, nullptr, 0));
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
}

// It knows what HIP does not tell: permissions, containers, variables, which package exists.
std::string doctors_explanation() {
    // Not a pipe, which another thread's forked child would hold open.
    int lowest = memfd_create("rocm-doctor", MFD_CLOEXEC);
    if (lowest < 0) return "";
    // In the place of a closed stdout or stderr, it would get what other threads print.
    int file = fcntl(lowest, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    close(lowest);
    if (file < 0) return "";
    run_doctor(file);
    std::string output;
    char block[4096];
    for (ssize_t size; (size = pread(file, block, sizeof block, output.size())) > 0;) output.append(block, size);
    close(file);
    return output.substr(0, output.find_last_not_of('\n') + 1);
}

std::string find_cause() {
    if (!hip_backend()) return why_the_backend_is_absent();
    if (std::string explanation = doctors_explanation(); !explanation.empty()) return explanation;
    if (const char * left_out = ggml_guard_left_out()) return left_out;
    return std::string("HIP finds no GPU that it can use.") + run_the_doctor;
}

} // namespace

const char * ggml_guard_no_gpu_cause() {
    // HIP starts once in a process, so the cause stays. A static's initialiser would hold a lock.
    static std::atomic<const std::string *> cause;
    if (!cause) cause = new std::string(find_cause());
    return cause.load()->c_str();
}

const char * ggml_guard_left_out() {
    ggml_backend_reg_t backend = hip_backend();
    void * address = backend ? ggml_backend_reg_get_proc_address(backend, "ggml_backend_left_out") : nullptr;
    return address ? reinterpret_cast<const char * (*)()>(address)() : nullptr;
}
