#include "override.h"

#include <unistd.h>

#include <cstdio>
#include <cstring>
#include <map>

namespace {

// With a number at its end, the variable is for one GPU.
std::map<std::string, const char *> overrides() {
    constexpr std::string_view name = "HSA_OVERRIDE_GFX_VERSION";
    std::map<std::string, const char *> values;
    for (char **variable = environ; variable && *variable; variable++)
        if (const char *sign = strchr(*variable, '='); sign && !strncmp(*variable, name.data(), name.size()))
            values[std::string(*variable, sign - *variable)] = sign + 1;
    return values;
}

} // namespace

std::string override_variables() {
    std::string names;
    for (const auto &[name, value] : overrides()) names += (names.empty() ? "" : " ") + name;
    return names;
}

std::set<std::string> targets_to_expect(const std::vector<Gpu> &gpus) {
    std::set<std::string> targets;
    for (const Gpu &gpu : gpus)
        if (!gpu.gfx.empty()) targets.insert(gpu.gfx);
    unsigned major, minor, stepping;
    for (const auto &[name, value] : overrides())
        if (std::sscanf(value, "%u.%u.%u", &major, &minor, &stepping) == 3)
            targets.insert(target_name(major, minor, stepping));
    return targets;
}
