// A split library in this process, with the packs found beside it.
#pragma once

#include <atomic>
#include <list>
#include <map>

#include "offload_bundle.h"
#include "pack.h"
#include "topology.h"

// Never freed: HIP reads the bundles at any time, and the library may be opened again.
struct SplitLibrary {
    // Reads the packs for this machine's GPUs.
    SplitLibrary(const std::string &path, const Descriptor &descriptor, const std::string &part);

    std::string folder() const { return path.substr(0, path.rfind('/') + 1); }
    // Of its environment.
    std::string prefix() const { return path.substr(0, path.rfind('/', folder().size() - 2) + 1); }
    // That target's installed packages of kernels, the part first; with none, the one to install.
    std::vector<std::string> packages(const std::string &gfx) const;
    // For a library with data files alone, the manifest of that target's.
    std::string pack_path(const std::string &gfx) const;

    const std::string path;
    const Descriptor descriptor;
    const std::string part; // Unless empty, <part>-<gfx> may hold some of the files, and serves alone.
    const std::vector<Gpu> gpus;
    std::map<std::string, Pack> packs; // by target
    std::list<MappedFile> files;
    std::vector<std::string> copies; // by unit, for bundles that lie in no file
    std::vector<FatBinary> fat_binaries;

    // Where it is mapped, or last was.
    std::atomic<const char *> begin{}, end{};
    // For each device that was asked about, its problem or an empty text.
    std::atomic<const std::string *> verdicts[128]{};
    std::atomic<bool> reported[128]{};
    SplitLibrary *next = nullptr;
};

// Absolute and with no `..`. The file itself may be a link into a package cache, where no pack is.
std::string plain_path(const std::string &path);
