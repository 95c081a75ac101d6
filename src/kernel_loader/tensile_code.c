// Makes Tensile's compressed code files quicker to load. See docs/tensile.md.

#include <elf.h>
#include <hip/hip_runtime_api.h>
#include <string.h>
#include <sys/mman.h>
#include <zstd.h>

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

static bool fits(uint64_t offset, uint64_t size, uint64_t whole) {
    return offset <= whole && size <= whole - offset;
}

// Tensile's assembly leaves a hundred labels in the symbol table for each kernel, and the
// runtime makes an object of every one.
static void drop_labels(char *code, size_t size) {
    const Elf64_Ehdr *header = (const void *)code;
    if (size < sizeof *header || memcmp(code, ELFMAG, SELFMAG) ||
        !fits(header->e_shoff, header->e_shnum * sizeof(Elf64_Shdr), size))
        return;
    Elf64_Shdr *table = (void *)(code + header->e_shoff);
    for (size_t i = 0; i < header->e_shnum; i++, table++) {
        if (table->sh_type != SHT_SYMTAB || !fits(table->sh_offset, table->sh_size, size)) continue;
        Elf64_Sym *symbols = (void *)(code + table->sh_offset);
        size_t count = table->sh_size / sizeof *symbols, kept = 0;
        for (size_t at = 0; at < count; at++)
            if (!at || symbols[at].st_info != ELF64_ST_INFO(STB_LOCAL, STT_NOTYPE))
                symbols[kept++] = symbols[at];
        table->sh_info -= count - kept;
        table->sh_size = kept * sizeof *symbols;
    }
}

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
        const struct bundle_entry *entry = (const void *)(plain + at);
        if (!fits(at, entry->id_size, size) || !fits(entry->offset, entry->size, size)) break;
        drop_labels(plain + entry->offset, entry->size);
        at += sizeof *entry + entry->id_size;
    }
    return plain;
}

// HIP would unpack it through temporary files, and leave a copy in comgr's cache.
EXPORT hipError_t hip_kernel_loader_load_module(hipModule_t *module, const void *image) {
    // Never freed: HIP points into it, and rocBLAS keeps its modules until the process ends.
    const char *plain = unpacked(image);
    return hipModuleLoadData(module, plain ? plain : image);
}
