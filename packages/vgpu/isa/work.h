// What a dispatch has done, for the trace.
#pragma once

#include <cstdint>
#include <string>

namespace vgpu::isa {

struct Work {
  uint64_t instructions = 0, vector_multiply_adds = 0, matrix_multiply_adds = 0;

  Work& operator+=(const Work& more) {
    instructions += more.instructions;
    vector_multiply_adds += more.vector_multiply_adds;
    matrix_multiply_adds += more.matrix_multiply_adds;
    return *this;
  }
};

// For each active lane: of reals, and in dot products. Others of integers compute addresses.
unsigned vector_multiply_adds(const std::string& canonical_name);

}  // namespace vgpu::isa
