#include "labels.h"

#include <elf.h>
#include <string.h>

#include "bounds.h"

static size_t symbols_but_labels(const char *code, const Elf64_Shdr *table) {
    const Elf64_Sym *symbols = (const void *)(code + table->sh_offset);
    size_t count = 0;
    for (size_t i = 0; i < table->sh_size / sizeof *symbols; i++)
        count += symbols[i].st_info != ELF64_ST_INFO(STB_LOCAL, STT_NOTYPE);
    return count;
}

static void share_contents(Elf64_Shdr *section, const Elf64_Shdr *owner) {
    section->sh_offset = owner->sh_offset;
    section->sh_size = owner->sh_size;
    section->sh_info = owner->sh_info;
}

// The runtime needs a full symbol table, so that becomes a second view of the dynamic one.
size_t drop_labels(char *code, size_t size) {
    Elf64_Ehdr *header = (void *)code;
    if (size < sizeof *header || memcmp(code, ELFMAG, SELFMAG)) return size;
    size_t count = header->e_shnum, table_size = count * sizeof(Elf64_Shdr);
    if (!fits(header->e_shoff, table_size, size) || header->e_shstrndx >= count) return size;

    Elf64_Shdr *sections = (void *)(code + header->e_shoff), *full = NULL, *dynamic = NULL;
    for (Elf64_Shdr *each = sections; each < sections + count; each++) {
        if (each->sh_type == SHT_SYMTAB) full = each;
        if (each->sh_type == SHT_DYNSYM) dynamic = each;
    }
    if (!full || !dynamic || full->sh_link >= count || dynamic->sh_link >= count) return size;

    // The file is cut where the full table starts, so only these three may lie behind that.
    Elf64_Shdr *names = &sections[full->sh_link], *section_names = &sections[header->e_shstrndx];
    size_t cut = full->sh_offset;
    if (names == section_names || cut < sizeof *header) return size;
    for (Elf64_Shdr *each = sections; each < sections + count; each++) {
        bool behind = each == full || each == names || each == section_names;
        if ((behind || each->sh_type != SHT_NOBITS) &&
            !fits(each->sh_offset, each->sh_size, behind ? size : cut))
            return size;
    }
    size_t table_at = (cut + section_names->sh_size + 7) & ~(size_t)7;
    if (table_at > header->e_shoff ||
        symbols_but_labels(code, full) != symbols_but_labels(code, dynamic))
        return size;

    memmove(code + cut, code + section_names->sh_offset, section_names->sh_size);
    section_names->sh_offset = cut;
    share_contents(full, dynamic);
    share_contents(names, &sections[dynamic->sh_link]);
    memmove(code + table_at, sections, table_size);
    header->e_shoff = table_at;
    return table_at + table_size;
}
