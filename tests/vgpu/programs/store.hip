extern "C" __attribute__((global)) void store(int* result) { *result = VALUE; }
