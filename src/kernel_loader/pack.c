#include "pack.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zstd.h>

#include "bounds.h"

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

static const char *check_entries(struct pack *pack, const struct descriptor *host) {
    size_t frames_size = pack->file_size - pack->frames_at;
    for (size_t i = 0; i < pack->table->entry_count; i++) {
        const struct pack_entry *entry = &pack->table->entries[i];
        if (entry->unit >= host->unit_count ||
            !fits(entry->frame_offset, entry->frame_size, frames_size) || entry->size > LARGEST_FRAME)
            return DAMAGED;
    }
    pack->code = calloc(pack->table->entry_count, sizeof *pack->code);
    return pack->code ? NULL : "does not fit in memory";
}

static const char *parse(struct pack *pack, const char *data, size_t size,
                         const struct descriptor *host) {
    const struct pack_prelude *prelude = (const void *)data;
    if (size < sizeof *prelude || memcmp(prelude->magic, PACK_MAGIC, sizeof prelude->magic))
        return DAMAGED;
    if (prelude->format != PACK_FORMAT) return "has a format that this loader does not know";
    pack->frames_at = sizeof *prelude + prelude->table_frame_size;
    if (pack->frames_at > size) return DAMAGED;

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
    return check_entries(pack, host);
}

void pack_close_file(struct pack *pack) {
    if (pack->file) munmap(pack->file, pack->file_size);
    pack->file = NULL;
}

static void refuse(struct pack *pack, const char *reason) {
    pack_close_file(pack);
    free(pack->code);
    free(pack->table);
    pack->code = NULL;
    pack->table = NULL;
    pack->refusal = reason;
}

void pack_open(struct pack *pack, const char *path, const struct descriptor *host) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    struct stat status;
    const char *refusal = "cannot be read";
    if (file >= 0 && !fstat(file, &status)) {
        char *data = mmap(NULL, status.st_size, PROT_READ, MAP_PRIVATE, file, 0);
        pack->file = data == MAP_FAILED ? NULL : data;
        pack->file_size = status.st_size;
        refusal = pack->file ? parse(pack, data, status.st_size, host) : DAMAGED;
    }
    if (file >= 0) close(file);
    if (refusal) refuse(pack, refusal);
}

bool pack_unpack(struct pack *pack, uint32_t unit) {
    for (size_t i = 0; !pack->refusal && i < pack->table->entry_count; i++) {
        const struct pack_entry *entry = &pack->table->entries[i];
        const char *frame = pack->file + pack->frames_at + entry->frame_offset;
        if (entry->unit == unit &&
            ZSTD_decompress(pack->code[i], entry->size, frame, entry->frame_size) != entry->size) {
            pack->refusal = DAMAGED;
            return false;
        }
    }
    return true;
}
