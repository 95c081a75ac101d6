// 8-bit floats. "fp8" has three bits of fraction, and "bf8" two.
#pragma once

#include "isa/wave.h"

namespace vgpu::isa {

// gfx12 has the OCP's formats. gfx942's have a bias that is larger by one, no infinity, and their
// only NaN in place of -0.
class Float8Format {
 public:
  Float8Format(unsigned fraction_bits, bool is_ocp);

  static const Float8Format& of(const Wave& wave, unsigned fraction_bits);

  float widened(u8 bits) const { return values_[bits]; }
  // To nearest, and on a tie to even. What is too large becomes infinity, or else NaN.
  u8 rounded(float value) const;

 private:
  const int fraction_bits_, least_exponent_;
  const bool is_ocp_;
  const unsigned largest_;  // the bits of the largest finite value
  std::array<float, 256> values_;
};

}  // namespace vgpu::isa
