// Compares a kernel package's files with the manifest that it ships.
#pragma once

#include <string>

inline std::string manifest_path(const std::string &prefix, const std::string &package) {
    return prefix + "share/rocm-stack/manifests/" + package + ".json";
}

bool has_manifest(const std::string &prefix, const std::string &package);

// The end of a cause, and its fix.
inline std::string reinstall(const std::string &package) {
    return ".\nFix: conda install --force-reinstall " + package;
}

// The first file that is missing or damaged, as a cause and a fix, or an empty text.
std::string manifest_problem(const std::string &prefix, const std::string &package);

// Whether the manifest of a library's own package says that nobody builds its kernels for `gfx`.
bool is_never_built(const std::string &prefix, const std::string &package, const std::string &gfx);
