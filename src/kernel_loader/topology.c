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

bool topology_lists(const struct topology *topology, const char *gfx) {
    for (size_t i = 0; i < topology->target_count; i++)
        if (!strcmp(topology->targets[i], gfx)) return true;
    return false;
}

static void read_node(struct topology *topology, const char *node) {
    char path[PATH_MAX], key[64];
    snprintf(path, sizeof path, NODES "/%s/properties", node);
    FILE *properties = fopen(path, "re");
    if (!properties) return;
    unsigned long long value;
    unsigned simd_count = 0, version = 0;
    while (fscanf(properties, "%63s %llu", key, &value) == 2) {
        if (!strcmp(key, "simd_count")) simd_count = value;
        if (!strcmp(key, "gfx_target_version")) version = value;
    }
    fclose(properties);
    if (!simd_count) return;
    // An old kernel does not give the target.
    if (!version || topology->target_count == MOST_TARGETS) {
        topology->uncertain = true;
        return;
    }
    char *gfx = topology->targets[topology->target_count];
    snprintf(gfx, sizeof *topology->targets, "gfx%u%x%x", version / 10000, version / 100 % 100,
             version % 100);
    if (!topology_lists(topology, gfx)) topology->target_count++;
}

void topology_read(struct topology *topology) {
    *topology = (struct topology){0};
    DIR *nodes = opendir(NODES);
    if (!nodes) return;
    topology->uncertain = targets_are_overridden();
    for (struct dirent *node; (node = readdir(nodes));)
        if (node->d_name[0] != '.') read_node(topology, node->d_name);
    closedir(nodes);
}
