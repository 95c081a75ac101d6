#include "loaded.h"

#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

namespace {

std::string stem_of(const std::string &path) {
    std::string stem = path.substr(path.rfind('/') + 1);
    stem = stem.substr(0, stem.find(".so"));
    if (stem == "libamdhip") return "libamdhip64"; // The link by which hipRTC opens it.
    size_t dash = stem.rfind('-');
    bool hashed = dash != stem.npos && stem.size() - dash > 8 &&
                  stem.find_first_not_of("0123456789abcdef", dash + 1) == stem.npos;
    return hashed ? stem.substr(0, dash) : stem;
}

} // namespace

bool Library::holds(const void *address) const {
    ElfW(Addr) offset = reinterpret_cast<ElfW(Addr)>(address) - base;
    for (size_t i = 0; i < segment_count; i++)
        if (segments[i].p_type == PT_LOAD && offset - segments[i].p_vaddr < segments[i].p_memsz)
            return true;
    return false;
}

std::pair<const char *, const char *> Library::extent() const {
    ElfW(Addr) begin = -1, end = 0;
    for (auto each = segments; each != segments + segment_count; each++) {
        if (each->p_type != PT_LOAD) continue;
        begin = std::min(begin, each->p_vaddr);
        end = std::max(end, each->p_vaddr + each->p_memsz);
    }
    return {reinterpret_cast<const char *>(base + begin), reinterpret_cast<const char *>(base + end)};
}

const ElfW(Phdr) *Library::segment(ElfW(Word) type) const {
    for (size_t i = 0; i < segment_count; i++)
        if (segments[i].p_type == type) return &segments[i];
    return nullptr;
}

ElfW(Xword) Library::dynamic(ElfW(Sxword) tag) const {
    const ElfW(Phdr) *section = segment(PT_DYNAMIC);
    if (!section) return 0;
    for (auto entry = reinterpret_cast<ElfW(Dyn) *>(base + section->p_vaddr); entry->d_tag; entry++)
        if (entry->d_tag == tag) return entry->d_un.d_val;
    return 0;
}

// glibc has made the addresses in the dynamic section absolute.
std::string Library::soname() const {
    ElfW(Xword) offset = dynamic(DT_SONAME);
    return offset ? reinterpret_cast<const char *>(dynamic(DT_STRTAB) + offset) : "";
}

void *Library::lookup(const char *symbol) const {
    void *handle = dlopen(path.c_str(), RTLD_LAZY | RTLD_NOLOAD);
    if (!handle) return nullptr;
    void *address = dlsym(handle, symbol);
    dlclose(handle);
    return address;
}

void Library::for_each_import(
    const std::function<void(const char *, char **, ptrdiff_t)> &visit) const {
    auto symbols = reinterpret_cast<const ElfW(Sym) *>(dynamic(DT_SYMTAB));
    auto names = reinterpret_cast<const char *>(dynamic(DT_STRTAB));
    for (auto [table, size] : {std::pair{DT_RELA, DT_RELASZ}, {DT_JMPREL, DT_PLTRELSZ}}) {
        auto entry = reinterpret_cast<const ElfW(Rela) *>(dynamic(table));
        for (auto end = entry + dynamic(size) / sizeof *entry; entry != end; entry++) {
            auto type = ELF64_R_TYPE(entry->r_info);
            if (type == R_X86_64_JUMP_SLOT || type == R_X86_64_GLOB_DAT || type == R_X86_64_64)
                visit(names + symbols[ELF64_R_SYM(entry->r_info)].st_name,
                      reinterpret_cast<char **>(base + entry->r_offset), entry->r_addend);
        }
    }
}

// The dynamic loader makes most bindings read-only once it has filled them in.
void Library::edit_imports(const std::function<void(const char *, char **, ptrdiff_t)> &edit) const {
    const ElfW(Phdr) *relro = segment(PT_GNU_RELRO);
    if (!relro) return for_each_import(edit);
    ElfW(Addr) page = -getpagesize(), start = base + relro->p_vaddr;
    void *pages = reinterpret_cast<void *>(start & page);
    size_t size = ((start + relro->p_memsz) & page) - (start & page);
    if (mprotect(pages, size, PROT_READ | PROT_WRITE)) return;
    for_each_import(edit);
    mprotect(pages, size, PROT_READ);
}

Process::Process() {
    dl_iterate_phdr(
        [](dl_phdr_info *info, size_t, void *found) {
            static_cast<std::vector<Library> *>(found)->push_back(
                {info->dlpi_name, stem_of(info->dlpi_name), info->dlpi_addr, info->dlpi_phdr,
                 info->dlpi_phnum});
            return 0;
        },
        &libraries);
}

const Library &Process::holder(const void *address) const {
    static const Library none;
    for (const Library &library : libraries)
        if (library.holds(address)) return library;
    return none;
}

const Library *Process::copy_of(const Library &library) const {
    for (const Library &other : libraries)
        if (other.is_copy_of(library)) return &other;
    return nullptr;
}

void *original(const void *caller, const char *symbol, const char *sibling) {
    Process process;
    const Library &importer = process.holder(caller);
    void *found = nullptr;
    importer.for_each_import([&](const char *name, char **place, ptrdiff_t) {
        if (!strcmp(name, sibling)) found = process.holder(*place).lookup(symbol);
    });
    return found ? found : importer.lookup(symbol);
}
