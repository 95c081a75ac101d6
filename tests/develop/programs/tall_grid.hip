// For each way to launch a grid of the given y and z, prints whether its last workgroup ran.
#include <hip/hip_ext.h>
#include <hip/hip_runtime.h>

#include <cstdio>
#include <cstdlib>

__global__ void mark_last(bool *ran) {
    if (blockIdx.y == gridDim.y - 1 && blockIdx.z == gridDim.z - 1) *ran = true;
}

static bool *ran;
static void *arguments[] = {&ran};

static void report(const char *way, hipError_t status) {
    if (hipDeviceSynchronize()) abort();
    printf("%s: %s\n", way, status == hipErrorInvalidConfiguration ? "refused" : !status && *ran ? "ran" : "wrong");
    *ran = false;
}

static hipKernelNodeParams node_for(dim3 grid) { return {dim3(1), nullptr, (void *)mark_last, grid, arguments, 0}; }

// Makes a graph with the first grid, sets the second, and then the third in its instance.
static hipError_t through_graph(dim3 added, dim3 set, const dim3 *updated = nullptr) {
    hipGraph_t graph;
    hipGraphNode_t node;
    hipGraphExec_t instance;
    hipKernelNodeParams first = node_for(added), second = node_for(set), third = node_for(updated ? *updated : set);
    hipError_t status;
    (status = hipGraphCreate(&graph, 0)) || (status = hipGraphAddKernelNode(&node, graph, nullptr, 0, &first)) ||
        (added.y * added.z == 1 && (status = hipGraphKernelNodeSetParams(node, &second))) ||
        (status = hipGraphInstantiate(&instance, graph, nullptr, nullptr, 0)) ||
        (updated && (status = hipGraphExecKernelNodeSetParams(instance, node, &third))) ||
        (status = hipGraphLaunch(instance, nullptr));
    return status;
}

int main(int, char **words) {
    const dim3 grid(1, atoi(words[1]), atoi(words[2])), one;
    hipFunction_t kernel;
    if (hipMallocManaged(&ran, 1) || hipGetFuncBySymbol(&kernel, (void *)mark_last)) abort();
    *ran = false;
    report("launch", hipLaunchKernel((void *)mark_last, grid, one, arguments, 0, nullptr));
    report("threads", hipExtModuleLaunchKernel(kernel, 1, 2 * grid.y, 3 * grid.z, 1, 2, 3, 0, nullptr, arguments, nullptr));
    const HIP_LAUNCH_CONFIG config{1, grid.y, grid.z, 1, 1, 1, 0, nullptr, nullptr, 0};
    report("driver", hipDrvLaunchKernelEx(&config, kernel, arguments, nullptr));
    report("new node", through_graph(grid, grid));
    report("changed node", through_graph(one, grid));
    report("changed instance", through_graph(one, one, &grid));
}
