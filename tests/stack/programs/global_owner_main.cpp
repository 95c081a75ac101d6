#include <cstdlib>

extern "C" int load_and_use(const char *path, int layers, int split_mode);

int main(int, char **argv) { return load_and_use(argv[1], atoi(argv[2]), atoi(argv[3])); }
