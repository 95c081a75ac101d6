#include "library.h"

#include <dirent.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "targets.h"

#define BUNDLE_MAGIC "__CLANG_OFFLOAD_BUNDLE__"
#define BUNDLE_ID_START "hipv4-amdgcn-amd-amdhsa--"
#define BUNDLE_ALIGNMENT 4096
#define ENTRIES_AT (strlen(BUNDLE_MAGIC) + sizeof(uint64_t))

void *must_have(void *allocation) {
    if (!allocation) {
        fputs("hip-kernel-loader: out of memory\n", stderr);
        abort();
    }
    return allocation;
}

const char *library_pack_path(const struct library *library, const char *gfx) {
    static _Thread_local char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s/%s.pack", library->packs_folder, gfx,
             library->descriptor.library);
    return path;
}

const struct pack *library_pack(const struct library *library, const char *gfx) {
    for (size_t i = 0; i < library->pack_count; i++)
        if (!strcmp(library->packs[i].gfx, gfx)) return &library->packs[i];
    return NULL;
}

static void open_packs(struct library *library) {
    DIR *targets = opendir(library->packs_folder);
    if (!targets) return;
    for (struct dirent *target; (target = readdir(targets));) {
        struct pack pack = {0};
        const char *gfx = target->d_name, *path = library_pack_path(library, gfx);
        bool present = target_may_appear(&library->topology, gfx);
        if (!present || strlen(gfx) >= sizeof pack.gfx || access(path, F_OK)) continue;
        strcpy(pack.gfx, gfx);
        pack_open(&pack, path, &library->descriptor);
        library->packs =
            must_have(reallocarray(library->packs, library->pack_count + 1, sizeof pack));
        library->packs[library->pack_count++] = pack;
    }
    closedir(targets);
}

static size_t aligned(size_t size) {
    return (size + BUNDLE_ALIGNMENT - 1) & -(size_t)BUNDLE_ALIGNMENT;
}

#define FOR_EACH_ENTRY(library, unit_index, pack, i)                                            \
    for (struct pack *pack = library->packs; pack != library->packs + library->pack_count;      \
         pack++)                                                                                \
        for (size_t i = 0; !pack->refusal && i < pack->table->entry_count; i++)                 \
            if (pack->table->entries[i].unit == unit_index)

// Counts the entry in the bundle's header, and returns where the next one goes.
static char *add_entry(char *bundle, char *at, const char *id, uint64_t offset, uint64_t size) {
    ++*(uint64_t *)(bundle + strlen(BUNDLE_MAGIC));
    uint64_t id_size = strnlen(id, sizeof(struct pack_entry){0}.bundle_id);
    uint64_t fields[] = {offset, size, id_size};
    return mempcpy(mempcpy(at, fields, sizeof fields), id, id_size);
}

static size_t header_size(const struct library *library, uint32_t unit) {
    size_t most_entries = library->topology.count;
    FOR_EACH_ENTRY(library, unit, pack, i) most_entries++;
    // A bundle's entry takes less room than a pack's.
    return aligned(ENTRIES_AT + most_entries * sizeof(struct pack_entry));
}

// All in one mapping, and unpacked in place: page faults and copies cost as much as zstd does.
static void lay_out_bundles(struct library *library, bool on_demand) {
    size_t total = BUNDLE_ALIGNMENT;
    for (uint32_t unit = 0; unit < library->descriptor.unit_count; unit++) {
        total += header_size(library, unit);
        FOR_EACH_ENTRY(library, unit, pack, i) total += aligned(pack->table->entries[i].size);
    }
    char *at = mmap(NULL, total, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (at == MAP_FAILED) must_have(NULL);
    if (!on_demand) madvise(at, total, MADV_HUGEPAGE);
    for (uint32_t unit = 0; unit < library->descriptor.unit_count; unit++) {
        library->bundles[unit] = at;
        at += header_size(library, unit);
        FOR_EACH_ENTRY(library, unit, pack, i) {
            pack->code[i] = at;
            at += aligned(pack->table->entries[i].size);
        }
    }
}

static void write_header(struct library *library, uint32_t unit) {
    char *bundle = strcpy(library->bundles[unit], BUNDLE_MAGIC), *at = bundle + ENTRIES_AT;
    size_t offset = 0, size = 0;
    FOR_EACH_ENTRY(library, unit, pack, i) {
        offset = pack->code[i] - bundle;
        size = pack->table->entries[i].size;
        at = add_entry(bundle, at, pack->table->entries[i].bundle_id, offset, size);
    }
    // HIP gives up on a bundle at the first GPU that it has no entry for, and then crashes on
    // the GPUs after it. So those get an entry that names another's code. It never runs: we
    // refuse their launches, and the runtime refuses to load code for the wrong chip.
    for (size_t i = 0; size && i < library->topology.count; i++) {
        const struct gpu *gpu = &library->topology.gpus[i];
        const struct pack *pack = library_pack(library, gpu->gfx);
        if (!*gpu->gfx || !is_first_of_its_target(&library->topology, gpu)) continue;
        if (pack && !pack->refusal) continue;
        char id[64] = BUNDLE_ID_START;
        at = add_entry(bundle, at, strcat(id, gpu->gfx), offset, size);
    }
}

bool library_unpack_unit(struct library *library, uint32_t unit) {
    // A bundle is blank until it has its header.
    if (*library->bundles[unit]) return true;
    bool whole = true;
    for (size_t i = 0; i < library->pack_count; i++) whole &= pack_unpack(&library->packs[i], unit);
    write_header(library, unit);
    return whole;
}

// Every header is written last, so that none names code of a pack that proves damaged.
static void unpack_all(struct library *library) {
    uint32_t units = library->descriptor.unit_count;
    for (size_t i = 0; i < library->pack_count; i++) {
        for (uint32_t unit = 0; unit < units; unit++) pack_unpack(&library->packs[i], unit);
        pack_close_file(&library->packs[i]);
    }
    for (uint32_t unit = 0; unit < units; unit++) write_header(library, unit);
}

struct library *library_open(const char *path, const void *base, const struct descriptor *host,
                             bool on_demand) {
    struct library *library = must_have(calloc(1, sizeof *library));
    library->base = base;
    library->descriptor = *host;
    library->bundles = must_have(calloc(host->unit_count, sizeof *library->bundles));
    // Not realpath: the library may be a symlink into a package cache, where no pack is.
    const char *slash = strrchr(path, '/');
    int folder_length = slash ? slash + 1 - path : 0;
    if (asprintf(&library->packs_folder, "%.*ship-kernels", folder_length, path) < 0)
        must_have(NULL);
    const char *above = slash ? memrchr(path, '/', slash - path) : NULL;
    library->prefix = must_have(strndup(path, above ? above + 1 - path : 0));
    topology_read(&library->topology);
    open_packs(library);
    lay_out_bundles(library, on_demand);
    if (!on_demand) unpack_all(library);
    return library;
}
