// Sines and cosines of doubles of every size, which are reduced with the chip's table of 2/pi.

#include "oracle.h"

constexpr int kExponents = 1024;

struct Angle {
  double value, sine, cosine;
};

__global__ void evaluate(Angle* angles) {
  Angle& angle = angles[threadIdx.x];
  sincos(angle.value, &angle.sine, &angle.cosine);
}

int main() {
  Angle* const angles = shared<Angle>(kExponents);
  std::mt19937_64 random(1);
  for (u64 n = 0; n < kExponents; ++n)
    angles[n].value = as<double>(n % 2 << 63 | (1023 + n) << 52 | random() >> 12);
  evaluate<<<1, kExponents>>>(angles);
  finish();

  // Neither library promises the last bit.
  Score score;
  const auto compare = [&](const char* name, int index, double got, double expected) {
    const bool is_near = as<u64>(got) - as<u64>(expected) + 2 <= 4;
    score.compare(name, index, as<u64>(is_near ? expected : got), as<u64>(expected));
  };
  for (int n = 0; n < kExponents; ++n) {
    compare("sin", n, angles[n].sine, std::sin(angles[n].value));
    compare("cos", n, angles[n].cosine, std::cos(angles[n].value));
  }
  return score.report();
}
