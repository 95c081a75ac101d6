#include "temporary_folder.h"

#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "loaded.h"

const char *temporary_folder() {
    const char *folders[] = {
        getenv("TMPDIR"), getenv("TMP"), getenv("TEMP"), getenv("TEMPDIR"), // LLVM's own order
        "/tmp", "/var/tmp", "/dev/shm", getenv("XDG_RUNTIME_DIR"), getenv("HOME"),
    };
    for (const char *folder : folders) {
        if (!folder || !*folder) continue;
        // Only trying tells: root has permission everywhere.
        std::string probe = std::string(folder) + "/rocm-XXXXXX";
        if (mkdtemp(probe.data()) && !rmdir(probe.c_str())) return folder;
    }
    return nullptr;
}

// For comgr's LLVM.
EXPORT const char *rocm_compat_getenv(const char *name) {
    return strcmp(name, "TMPDIR") ? getenv(name) : temporary_folder();
}

// It aborts if the working folder was deleted, though comgr names every file by its full path.
EXPORT char *rocm_compat_getcwd(char *buffer, size_t size) {
    char *folder = getcwd(buffer, size);
    return folder || errno != ENOENT || !buffer || size < 2 ? folder : strcpy(buffer, "/");
}
