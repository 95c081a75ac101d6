// Checks an offset and a size that come from a file, with no sum that could overflow.
#pragma once

#include <stdbool.h>
#include <stdint.h>

static inline bool fits(uint64_t offset, uint64_t size, uint64_t whole) {
    return offset <= whole && size <= whole - offset;
}
