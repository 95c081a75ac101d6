#include "library.h"

#include <dirent.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "topology.h"

#define BUNDLE_MAGIC "__CLANG_OFFLOAD_BUNDLE__"
#define BUNDLE_ALIGNMENT 4096

void *must_have(void *allocation) {
    if (!allocation) {
        fputs("hip-kernel-loader: out of memory\n", stderr);
        abort();
    }
    return allocation;
}

static const char *pack_path(const struct library *library, const char *gfx) {
    static _Thread_local char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s/%s.pack", library->packs_folder, gfx,
             library->descriptor.library);
    return path;
}

static void read_packs(struct library *library) {
    DIR *targets = opendir(library->packs_folder);
    if (!targets) return;
    for (struct dirent *target; (target = readdir(targets));) {
        struct pack pack = {0};
        const char *gfx = target->d_name, *path = pack_path(library, gfx);
        if (strlen(gfx) >= sizeof pack.gfx || access(path, F_OK) || !target_may_be_present(gfx))
            continue;
        strcpy(pack.gfx, gfx);
        pack_read(&pack, path, &library->descriptor);
        library->packs =
            must_have(reallocarray(library->packs, library->pack_count + 1, sizeof pack));
        library->packs[library->pack_count++] = pack;
    }
    closedir(targets);
}

struct library *library_open(const char *path, const void *base, const struct descriptor *host) {
    struct library *library = must_have(calloc(1, sizeof *library));
    library->base = base;
    library->descriptor = *host;
    library->bundles = must_have(calloc(host->unit_count, sizeof *library->bundles));
    // Not realpath: the library may be a symlink into a package cache, where no pack is.
    const char *slash = strrchr(path, '/');
    int folder_length = slash ? slash + 1 - path : 0;
    if (asprintf(&library->packs_folder, "%.*ship-kernels", folder_length, path) < 0)
        must_have(NULL);
    read_packs(library);
    return library;
}

static size_t aligned(size_t size) {
    return (size + BUNDLE_ALIGNMENT - 1) & -(size_t)BUNDLE_ALIGNMENT;
}

#define FOR_EACH_ENTRY(library, unit_index, pack, i)                                            \
    for (struct pack *pack = library->packs; pack != library->packs + library->pack_count;      \
         pack++)                                                                                \
        for (size_t i = 0; pack->table && i < pack->table->entry_count; i++)                    \
            if (pack->table->entries[i].unit == unit_index)

const void *library_bundle(struct library *library, uint32_t unit) {
    if (library->bundles[unit]) return library->bundles[unit];

    uint64_t count = 0, code_size = 0;
    FOR_EACH_ENTRY(library, unit, pack, i) {
        count++;
        code_size += aligned(pack->table->entries[i].size);
    }
    // A bundle's entry takes less room than a pack's.
    uint64_t offset = aligned(sizeof BUNDLE_MAGIC + sizeof count + count * sizeof(struct pack_entry));
    char *bundle = must_have(aligned_alloc(BUNDLE_ALIGNMENT, offset + code_size));
    memset(bundle, 0, offset);
    char *at = mempcpy(mempcpy(bundle, BUNDLE_MAGIC, strlen(BUNDLE_MAGIC)), &count, sizeof count);
    FOR_EACH_ENTRY(library, unit, pack, i) {
        const struct pack_entry *entry = &pack->table->entries[i];
        uint64_t id_size = strnlen(entry->bundle_id, sizeof entry->bundle_id);
        uint64_t fields[] = {offset, entry->size, id_size};
        at = mempcpy(mempcpy(at, fields, sizeof fields), entry->bundle_id, id_size);
        memcpy(bundle + offset, pack->code[i], entry->size);
        offset += aligned(entry->size);
        free(pack->code[i]);
        pack->code[i] = NULL;
    }
    return library->bundles[unit] = bundle;
}

const char *library_problem(const struct library *library, const char *gfx, const char *card) {
    static _Thread_local char message[PATH_MAX + 512];
    const char *path = pack_path(library, gfx);
    for (size_t i = 0; i < library->pack_count; i++) {
        const struct pack *pack = &library->packs[i];
        if (strcmp(pack->gfx, gfx)) continue;
        if (!pack->refusal) return NULL;
        snprintf(message, sizeof message,
                 "The kernel pack %s %s.\nFix: conda install --force-reinstall %s-%s", path,
                 pack->refusal, library->descriptor.package, gfx);
        return message;
    }
    if (access(path, F_OK))
        snprintf(message, sizeof message,
                 "%s (%s) has no kernels for %s in this environment.\nFix: conda install rocm-%s",
                 gfx, card, library->descriptor.library, gfx);
    else
        snprintf(message, sizeof message,
                 "%s was loaded before %s (%s) or its kernels were there.\n"
                 "Fix: restart the program, and do not set HSA_OVERRIDE_GFX_VERSION in it",
                 library->descriptor.library, gfx, card);
    return message;
}
