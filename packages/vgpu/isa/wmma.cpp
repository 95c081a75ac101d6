// WMMA, the matrix multiply-add from gfx11 on: D = A x B + C for 16 x 16 matrices. It ignores EXEC.
//
// Each group of 16 lanes holds a row of A, and a column of B, C and D, in each lane. On gfx11 every
// group has all of A and B, and the groups take the rows of D in turn; a 16-bit result has a
// register to itself. On gfx12 each group has its own run of the depth, and of D's rows.

#include <algorithm>
#include <limits>

#include "isa/elements.h"
#include "isa/reals.h"

namespace vgpu::isa {
namespace {

constexpr unsigned kSize = 16;

// The products of integers are small, so their sums are exact in a float too.
template <class In>
using Sum = std::conditional_t<kIsReal<In> || kIsFloat8<In>, double, float>;

// By depth, then by row of A or column of B.
template <class In>
using Factor = std::array<std::array<Sum<In>, kSize>, kSize>;

void require_copies(const Wave& wave, const Operand& input) {
  for (unsigned index = 0; index < input.count; ++index)
    if (const u32* words = wave.vgpr(input, index);
        !std::equal(words + kSize, words + wave.lanes, words))
      throw Fault("the copies of an input differ between lanes");
}

template <class In>
Factor<In> factor(const Wave& wave, const Instruction& i, unsigned source) {
  Operand operand = i[1 + source];
  // neg_lo says which integers are signed.
  operand.sign_extend = i.neg_lo >> source & 1;
  const unsigned items = wave.architecture.wmma_repeats_inputs ? kSize : kSize / 2;
  if (items == kSize) require_copies(wave, operand);
  Factor<In> matrix;
  for (unsigned item = 0; item < items; ++item) {
    const auto values = read_element<In>(wave, operand, item);
    for (unsigned k = item, lane = 0; k < kSize; k += items, lane += kSize)
      for (size_t line = 0; line < kSize; ++line) matrix[k][line] = values[lane + line];
  }
  return matrix;
}

// A chip's rounding within the sum is not documented; this rounds once.
template <class Out, class Product>
Held<Out> added(Held<Out> old, Product product, bool clamp) {
  if constexpr (kIsReal<Out>) {
    return from_exact<Out>(old + product);
  } else {
    using Limits = std::numeric_limits<i32>;
    const i32 step = product, sum = u32(old) + step;
    const bool overflows = ((old ^ sum) & (step ^ sum)) < 0;
    return clamp & overflows ? (old < 0 ? Limits::min() : Limits::max()) : sum;
  }
}

template <class In, class Out, class InB = In>
void multiply(Wave& wave, const Instruction& i) {
  const bool interleaved = wave.architecture.wmma_repeats_inputs;
  if (!interleaved && (wave.lanes == 64 || i.op_sel))
    throw Fault("only wave32 without op_sel is implemented");
  wave.work.matrix_multiply_adds += kSize * kSize * kSize;
  const Factor<In> a = factor<In>(wave, i, 0), b = factor<InB>(wave, i, 1);
  const unsigned groups = wave.lanes / kSize, items = kSize / groups;
  const auto place = [&](const Operand& operand, unsigned item) {
    const bool spaced = interleaved && kIsNarrow<Out>;
    return element<Out>(operand, spaced ? 2 * item + (i.op_sel >> 2 & 1) : item);
  };

  // D may overlap C, so it is written last.
  std::array<Lanes<Held<Out>>, kSize / 2> results;
  for (unsigned item = 0; item < items; ++item) {
    const auto old = wave.read<Out>(place(i[3], item));
    for (size_t group = 0; group < groups; ++group) {
      const size_t row = interleaved ? item * groups + group : group * items + item;
      std::array<Sum<In>, kSize> sums{};
      for (size_t k = 0; k < kSize; ++k)
#pragma GCC unroll 1
        for (size_t column = 0; column < kSize; ++column)
          sums[column] = std::fma(a[k][row], b[k][column], sums[column]);
      const bool clamp = i.clamp;
      for (size_t column = 0, first = group * kSize; column < kSize; ++column)
        results[item][first + column] = added<Out>(old[first + column], sums[column], clamp);
    }
  }
  const WithLanes all(wave, wave.all_lanes);
  for (unsigned item = 0; item < items; ++item)
    wave.write<Out>(i, place(i[0], item), results[item]);
}

}  // namespace

void add_wmma(Table& t) {
  t["v_wmma_f32_16x16x16_f16"] = {multiply<Half, float>};
  t["v_wmma_f32_16x16x16_bf16"] = {multiply<BFloat, float>};
  t["v_wmma_f16_16x16x16_f16"] = {multiply<Half, Half>, kSelectors};
  t["v_wmma_bf16_16x16x16_bf16"] = {multiply<BFloat, BFloat>, kSelectors};
  t["v_wmma_f32_16x16x16_fp8_fp8"] = {multiply<Fp8, float, Fp8>};
  t["v_wmma_f32_16x16x16_fp8_bf8"] = {multiply<Fp8, float, Bf8>};
  t["v_wmma_f32_16x16x16_bf8_fp8"] = {multiply<Bf8, float, Fp8>};
  t["v_wmma_f32_16x16x16_bf8_bf8"] = {multiply<Bf8, float, Bf8>};
  t["v_wmma_i32_16x16x16_iu8"] = {multiply<Integers<8>, i32>, kNegations | kClamp};
  t["v_wmma_i32_16x16x16_iu4"] = {multiply<Integers<4>, i32>, kNegations | kClamp};
}

}  // namespace vgpu::isa
