// The libraries in this process, and which of them are copies of one another.
#pragma once

#include <link.h>
#include <stddef.h>

#include <functional>
#include <string>
#include <vector>

#define EXPORT extern "C" __attribute__((visibility("default")))
#define CALLER __builtin_return_address(0)

struct Library {
    std::string path;
    // The file's name without a version, or the hash that a wheel's bundled libraries have.
    std::string stem;
    ElfW(Addr) base = 0;
    const ElfW(Phdr) *segments = nullptr;
    size_t segment_count = 0;

    bool holds(const void *address) const;
    // From the start of its first segment to the end of its last.
    std::pair<const char *, const char *> extent() const;
    const ElfW(Phdr) *segment(ElfW(Word) type) const;
    // The value of an entry in the dynamic section, or 0.
    ElfW(Xword) dynamic(ElfW(Sxword) tag) const;
    std::string soname() const;
    std::string folder() const { return path.substr(0, path.rfind('/') + 1); }
    // Its own definition or that of a library it links to, whatever else is loaded.
    void *lookup(const char *symbol) const;
    // Each place where the dynamic loader has stored a symbol's address plus an offset.
    void for_each_import(
        const std::function<void(const char *symbol, char **place, ptrdiff_t offset)> &visit) const;
    // The same, while those places can be written to.
    void edit_imports(const std::function<void(const char *symbol, char **place, ptrdiff_t offset)> &edit) const;
    bool is_copy_of(const Library &other) const { return base != other.base && stem == other.stem; }
};

struct Process {
    Process();

    // An empty library if there is none.
    const Library &holder(const void *address) const;
    const Library *copy_of(const Library &library) const;

    std::vector<Library> libraries;
};

// What the library that holds `caller` would have called, had we not stood in for it: `symbol`
// of the library from which it imports `sibling`.
void *original(const void *caller, const char *symbol, const char *sibling);
