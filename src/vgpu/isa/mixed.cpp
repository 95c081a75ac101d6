// Narrow factors and a wide sum: the mixed-precision multiply-adds, and the dot products.

#include <algorithm>

#include "isa/reals.h"
#include "isa/wave.h"

namespace vgpu::isa {
namespace {

Lanes<float> widened(const Wave& wave, Operand operand, bool high) {
  operand.part = high ? kHighHalf : kLowHalf;
  const auto halves = wave.read<Half>(operand);
  Lanes<float> values;
  std::copy_n(halves.begin(), wave.lanes, values.begin());
  return values;
}

// op_sel_hi says which sources are halves, and op_sel which half of the register they are.
template <class Result>
Operation mix(float (*multiply_add)(float, float, float), Part part = {}) {
  const auto execute = [=](Wave& wave, const Instruction& i) {
    const auto source = [&](unsigned index) {
      return i.op_sel_hi.value_or(0) >> index & 1
                 ? widened(wave, i[1 + index], i.op_sel >> index & 1)
                 : wave.read<float>(i[1 + index]);
    };
    const auto a = source(0), b = source(1), c = source(2);
    Lanes<Result> results;
    for (unsigned lane = 0; lane < wave.lanes; ++lane)
      results[lane] = multiply_add(a[lane], b[lane], c[lane]);
    Operand target = i[0];
    target.part = part;
    wave.write(i, target, results);
  };
  return {execute, kSelectors | kClamp};
}

void add_mix(Table& t, const std::string& name, float (*multiply_add)(float, float, float)) {
  t[name + "_f32"] = mix<float>(multiply_add);
  t[name + "lo_f16"] = mix<Half>(multiply_add, kLowHalf);
  t[name + "hi_f16"] = mix<Half>(multiply_add, kHighHalf);
}

// The short encodings have no third source, and add to their result.
const Operand& addend(const Instruction& i) { return i.operands.size() > 3 ? i[3] : i[0]; }

// A chip's rounding within the sum is not documented; this rounds once.
void dot_halves(Wave& wave, const Instruction& i) {
  const auto a0 = widened(wave, i[1], false), a1 = widened(wave, i[1], true);
  const auto b0 = widened(wave, i[2], false), b1 = widened(wave, i[2], true);
  auto sums = wave.read<float>(addend(i));
  for (unsigned lane = 0; lane < wave.lanes; ++lane)
    sums[lane] = double{a0[lane]} * b0[lane] + double{a1[lane]} * b1[lane] + sums[lane];
  wave.write(i, sums);
}

// `signs` has a bit for each source whose bytes are signed.
void dot_bytes(Wave& wave, const Instruction& i, unsigned signs) {
  const auto a = wave.read<u32>(i[1]), b = wave.read<u32>(i[2]);
  auto sums = wave.read<u32>(addend(i));
  const auto byte = [](u32 word, bool is_signed) -> i32 { return is_signed ? i8(word) : u8(word); };
  for (unsigned shift = 0; shift < 32; shift += 8)
    for (unsigned lane = 0; lane < wave.lanes; ++lane)
      sums[lane] += byte(a[lane] >> shift, signs & 1) * byte(b[lane] >> shift, signs & 2);
  wave.write(i, sums);
}

}  // namespace

void add_mixed(Table& t) {
  add_mix(t, "v_fma_mix", fused<float>);
  add_mix(t, "v_mad_mix", unfused);

  t["v_dot2_f32_f16"] = t["v_dot2acc_f32_f16"] = {dot_halves};
  t["v_dot4_u32_u8"] = {[](Wave& wave, const Instruction& i) { dot_bytes(wave, i, 0); }};
  t["v_dot4_i32_i8"] =
      t["v_dot4c_i32_i8"] = {[](Wave& wave, const Instruction& i) { dot_bytes(wave, i, 3); }};
  t["v_dot4_i32_iu8"] = {[](Wave& wave, const Instruction& i) { dot_bytes(wave, i, i.neg_lo); },
                         kNegations};
}

}  // namespace vgpu::isa
