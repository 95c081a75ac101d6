// Asks hipBLASLt for solutions by numbers that lie in every target's files.

#include <cstdio>
#include <hipblaslt/hipblaslt-ext.hpp>

int main() {
    hipblasLtHandle_t handle;
    if (hipblasLtCreate(&handle)) return 1;
    for (int number = 0; number < 200000; number += 5000) {
        std::vector<int> numbers{number};
        std::vector<hipblasLtMatmulHeuristicResult_t> found;
        hipblaslt_ext::getAlgosFromIndex(handle, numbers, found);
    }
    puts("survived");
}
