// Calling the function that an interposer replaces.
#pragma once

#include <dlfcn.h>

#include <atomic>

// The library exports what carries this mark, and nothing else.
#define INTERPOSER extern "C" __attribute__((visibility("default")))

// Looked up at first use and without a lock: interposers are called before constructors run,
// in signal handlers and after vfork.
#define NEXT(name)                                              \
  ([] {                                                         \
    static std::atomic<void*> address{nullptr};                 \
    if (!address) address = dlsym(RTLD_NEXT, #name);            \
    return reinterpret_cast<decltype(&::name)>(address.load()); \
  }())
