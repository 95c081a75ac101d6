// Makes Tensile's compressed code files quicker to load. See docs/tensile.md.

#include <hip/hip_runtime_api.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <zstd.h>

#include "bounds.h"
#include "labels.h"
#include "loader.h"

struct compressed_bundle {
    char magic[4];
    uint16_t version, method;
    uint64_t total_size, plain_size, hash;
};
enum { KNOWN_VERSION = 3, ZSTD_METHOD = 1 };

struct __attribute__((packed)) bundle_entry {
    uint64_t offset, size, id_size;
};
#define ENTRY_COUNT_AT strlen("__CLANG_OFFLOAD_BUNDLE__")

// NULL for anything but a whole bundle of a known kind, which HIP then judges by itself.
static char *unpacked(const struct compressed_bundle *bundle) {
    if (memcmp(bundle->magic, "CCOB", sizeof bundle->magic) || bundle->version != KNOWN_VERSION ||
        bundle->method != ZSTD_METHOD || bundle->total_size < sizeof *bundle)
        return NULL;
    size_t size = bundle->plain_size;
    char *plain = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (plain == MAP_FAILED) return NULL;
    madvise(plain, size, MADV_HUGEPAGE);
    if (ZSTD_decompress(plain, size, bundle + 1, bundle->total_size - sizeof *bundle) != size) {
        munmap(plain, size);
        return NULL;
    }
    // The mapping has whole pages, so even a short bundle has a count.
    size_t at = ENTRY_COUNT_AT + sizeof(uint64_t), left = *(uint64_t *)(plain + ENTRY_COUNT_AT);
    while (left-- && fits(at, sizeof(struct bundle_entry), size)) {
        struct bundle_entry *entry = (void *)(plain + at);
        if (!fits(at, entry->id_size, size) || !fits(entry->offset, entry->size, size)) break;
        entry->size = drop_labels(plain + entry->offset, entry->size);
        at += sizeof *entry + entry->id_size;
    }
    return plain;
}

// HIP makes and frees several copies of the code, and glibc would get new pages for each. Once it
// has freed a block this large, it reuses them. mallopt would override the program's own setting.
static void let_the_heap_keep_large_blocks(void) {
    enum { NEARLY_GLIBCS_LIMIT = 31 << 20 };
    void *volatile never_touched = malloc(NEARLY_GLIBCS_LIMIT);
    free(never_touched);
}

// HIP would unpack it through temporary files, and leave a copy in comgr's cache.
EXPORT hipError_t hip_kernel_loader_load_module(hipModule_t *module, const void *image) {
    // Never freed: HIP points into it, and rocBLAS keeps its modules until the process ends.
    const char *plain = unpacked(image);
    if (plain) let_the_heap_keep_large_blocks();
    return hipModuleLoadData(module, plain ? plain : image);
}
