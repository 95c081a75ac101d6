#include "pack.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zstd.h>

// Real tables have some kB, and real code objects some MB.
#define LARGEST_FRAME ((size_t)1 << 30)

static const char DAMAGED[] = "is damaged";

// NULL unless the frame is whole and its checksum is right.
static void *unpack(const char *frame, size_t frame_size, size_t *size) {
    *size = ZSTD_getFrameContentSize(frame, frame_size);
    void *content = *size <= LARGEST_FRAME ? malloc(*size) : NULL;
    if (content && ZSTD_decompress(content, *size, frame, frame_size) != *size) {
        free(content);
        return NULL;
    }
    return content;
}

static const char *read_entries(struct pack *pack, const char *frames, size_t frames_size,
                                const struct descriptor *host) {
    pack->code = calloc(pack->table->entry_count, sizeof *pack->code);
    if (!pack->code) return "does not fit in memory";
    for (size_t i = 0; i < pack->table->entry_count; i++) {
        const struct pack_entry *entry = &pack->table->entries[i];
        if (entry->unit >= host->unit_count || entry->frame_offset > frames_size ||
            entry->frame_size > frames_size - entry->frame_offset)
            return DAMAGED;
        size_t size;
        pack->code[i] = unpack(frames + entry->frame_offset, entry->frame_size, &size);
        if (!pack->code[i] || size != entry->size) return DAMAGED;
    }
    return NULL;
}

static const char *parse(struct pack *pack, const char *data, size_t size,
                         const struct descriptor *host) {
    const struct pack_prelude *prelude = (const void *)data;
    if (size < sizeof *prelude || memcmp(prelude->magic, PACK_MAGIC, sizeof prelude->magic))
        return DAMAGED;
    if (prelude->format != PACK_FORMAT) return "has a format that this loader does not know";
    size_t frames_at = sizeof *prelude + prelude->table_frame_size;
    if (frames_at > size) return DAMAGED;

    size_t table_size;
    const struct pack_table *table = pack->table =
        unpack(data + sizeof *prelude, prelude->table_frame_size, &table_size);
    if (!table || table_size < sizeof *table ||
        table->entry_count != (table_size - sizeof *table) / sizeof *table->entries)
        return DAMAGED;
    if (memcmp(table->fingerprint, host->fingerprint, sizeof table->fingerprint))
        return "belongs to another build of the library";
    if (strncmp(table->gfx, pack->gfx, sizeof table->gfx)) return "holds another target's code";
    if (table->entry_count < host->unit_count) return DAMAGED;
    return read_entries(pack, data + frames_at, size - frames_at, host);
}

void pack_read(struct pack *pack, const char *path, const struct descriptor *host) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    struct stat status;
    if (file < 0 || fstat(file, &status)) {
        pack->refusal = "cannot be read";
    } else {
        char *data = mmap(NULL, status.st_size, PROT_READ, MAP_PRIVATE, file, 0);
        pack->refusal = data == MAP_FAILED ? DAMAGED : parse(pack, data, status.st_size, host);
        if (data != MAP_FAILED) munmap(data, status.st_size);
    }
    if (file >= 0) close(file);
    if (!pack->refusal) return;
    for (size_t i = 0; pack->code && i < pack->table->entry_count; i++) free(pack->code[i]);
    free(pack->code);
    free(pack->table);
    pack->code = NULL;
    pack->table = NULL;
}
