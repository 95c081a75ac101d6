// HIP has comgr compile its copy and fill kernels in every process. A target's package has
// comgr's answers, recorded at build time. See docs/kernel-packs.md.

#include <dlfcn.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <mutex>
#include <stdexcept>

#include "comgr.h"
#include "loaded.h"
#include "recording.h"

namespace {

constexpr char action_function[] = "amd_comgr_do_action";
constexpr int comgr_error = 1;

// Of the first HIP to start. Any other in the process calls its comgr directly.
Comgr comgr;
int (*compile)(int kind, Handle action_info, Handle inputs, Handle outputs);
std::string &packs_folder = *new std::string;

struct Request {
    std::string path; // of its target's recording
    Fields fields;
};

bool is_recording() { return secure_getenv("ROCM_COMPAT_RECORD"); }

// An ISA is named like amdgcn-amd-amdhsa--gfx90a:sramecc+:xnack-.
std::string recording_for(const std::string &isa) {
    std::string gfx = isa.substr(0, isa.find(':'));
    return packs_folder + gfx.substr(gfx.rfind('-') + 1) + "/copy-kernels.recording";
}

Fields with_contents(Fields fields, Handle data_set) {
    for (const Data &data : comgr.contents_of(data_set))
        fields.insert(fields.end(), {std::to_string(data.kind), data.name, data.bytes});
    return fields;
}

// Nothing for an action that has no recording, such as any of a target with no package.
std::optional<Request> request_of(int kind, Handle action_info, Handle inputs) try {
    std::string isa = comgr.isa_of(action_info), path = recording_for(isa);
    if (!is_recording() && access(path.c_str(), R_OK)) return {};
    Fields fields = comgr.settings_of(action_info);
    fields.insert(fields.begin(), {std::to_string(kind), isa});
    return Request{path, with_contents(fields, inputs)};
} catch (const std::exception &) {
    return {};
}

int replay_or_compile(int kind, Handle action_info, Handle inputs, Handle outputs) try {
    auto request = request_of(kind, action_info, inputs);
    if (auto answer = request ? recorded_answer(request->path, request->fields) : std::nullopt) {
        for (size_t i = 0; i + 2 < answer->size(); i += 3)
            comgr.add(outputs, {std::stoi((*answer)[i]), (*answer)[i + 1], (*answer)[i + 2]});
        return 0;
    }
    int status = compile(kind, action_info, inputs, outputs);
    if (request && is_recording() && !status)
        record(request->path, request->fields, with_contents({}, outputs));
    return status;
} catch (const std::exception &) {
    return comgr_error;
}

__attribute__((noinline)) void *action_for(const void *hip, void *library) {
    void *own = dlsym(library, action_function);
    // Whoever adds options wants the compiler to run.
    if (!own || getenv("AMD_COMGR_DRIVER_OPTIONS_APPEND")) return own;
    static std::once_flag once;
    std::call_once(once, [&] {
        comgr = {library};
        compile = reinterpret_cast<decltype(compile)>(own);
        packs_folder = Process().holder(hip).folder() + "hip-kernels/";
    });
    return library == comgr.library ? reinterpret_cast<void *>(replay_or_compile) : own;
}

} // namespace

// HIP finds comgr's functions through this. The last call is a jump, so dlsym still sees HIP as
// its caller.
EXPORT __attribute__((optimize("O2"))) void *rocm_compat_dlsym(void *library, const char *symbol) {
    if (!strcmp(symbol, action_function)) return action_for(CALLER, library);
    return dlsym(library, symbol);
}
