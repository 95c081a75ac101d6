#pragma once

#include <hip/hip_runtime_api.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

#define CALL(call)                                   \
    if (const int status = (call)) {                 \
        printf("%s returned %d\n", #call, status);   \
        exit(1);                                     \
    }

template <class T> T *upload(const std::vector<T> &host) {
    T *device;
    CALL(hipMalloc(&device, host.size() * sizeof(T)));
    CALL(hipMemcpy(device, host.data(), host.size() * sizeof(T), hipMemcpyHostToDevice));
    return device;
}

template <class T> void compare(const char *name, const T *device, const std::vector<T> &wanted, double tolerance = 0) {
    std::vector<T> actual(wanted.size());
    CALL(hipMemcpy(actual.data(), device, actual.size() * sizeof(T), hipMemcpyDeviceToHost));
    int wrong = 0;
    for (size_t i = 0; i < actual.size(); i++) wrong += !(std::abs(double(actual[i]) - wanted[i]) <= tolerance);
    printf("%s: %s\n", name, wrong ? "wrong" : "right");
}

// Small integers with no pattern.
template <class T> std::vector<T> numbers(size_t count) {
    static unsigned state = 1;
    std::vector<T> values(count);
    for (T &value : values) value = int((state = state * 1664525 + 1013904223) >> 28) - 8;
    return values;
}

// Column-major.
template <class T> std::vector<T> product(const std::vector<T> &a, const std::vector<T> &b, size_t rows) {
    const size_t inner = a.size() / rows;
    std::vector<T> c(rows * b.size() / inner);
    for (size_t i = 0; i < c.size(); i++)
        for (size_t k = 0; k < inner; k++) c[i] += a[k * rows + i % rows] * b[i / rows * inner + k];
    return c;
}

void use_templates();
