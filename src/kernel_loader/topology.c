#include "topology.h"

#include <dirent.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define NODES "/sys/devices/virtual/kfd/kfd/topology/nodes"

static bool targets_are_overridden(void) {
    static const char name[] = "HSA_OVERRIDE_GFX_VERSION";
    for (char **variable = environ; variable && *variable; variable++)
        if (!strncmp(*variable, name, sizeof name - 1)) return true;
    return false;
}

static bool node_may_be(const char *node, const char *gfx) {
    char path[PATH_MAX], key[64];
    snprintf(path, sizeof path, NODES "/%s/properties", node);
    FILE *properties = fopen(path, "re");
    if (!properties) return false;
    unsigned long long value, simd_count = 0, version = 0;
    while (fscanf(properties, "%63s %llu", key, &value) == 2) {
        if (!strcmp(key, "simd_count")) simd_count = value;
        if (!strcmp(key, "gfx_target_version")) version = value;
    }
    fclose(properties);
    char name[48];
    snprintf(name, sizeof name, "gfx%llu%llx%llx", version / 10000, version / 100 % 100,
             version % 100);
    // An old kernel does not give the target.
    return simd_count && (!version || !strcmp(name, gfx));
}

bool target_may_be_present(const char *gfx) {
    DIR *nodes = opendir(NODES);
    if (!nodes) return false;
    bool present = targets_are_overridden();
    for (struct dirent *node; !present && (node = readdir(nodes));)
        present = node->d_name[0] != '.' && node_may_be(node->d_name, gfx);
    closedir(nodes);
    return present;
}
