// Each function runs on the GPU, and throws std::runtime_error if that fails.
#pragma once

#include <cstdint>
#include <vector>

// The sum, by shuffles within one warp.
float warp_sum(const std::vector<float>& values);

// a - b in each of the four bytes of a word, with no borrow between them.
std::vector<uint32_t> subtract_bytes(const std::vector<uint32_t>& a, const std::vector<uint32_t>& b);

// a (m x k) times b (k x n), row by row, in IEEE half precision.
std::vector<uint16_t> hgemm(const std::vector<uint16_t>& a, const std::vector<uint16_t>& b, int m,
                            int n, int k);
