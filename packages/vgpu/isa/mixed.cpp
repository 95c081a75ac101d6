// Narrow factors and a wide sum: the mixed-precision multiply-adds, and the dot products.

#include <algorithm>
#include <limits>

#include "isa/bits.h"
#include "isa/reals.h"

namespace vgpu::isa {
namespace {

template <class T>
Lanes<float> half_of(const Wave& wave, Operand operand, bool high) {
  operand.part = high ? kHighHalf : kLowHalf;
  return wave.read<T>(operand);
}

// op_sel_hi says which sources are halves, and op_sel which half of the register they are.
template <class Result, class F>
Operation mix(F multiply_add, Part part = {}) {
  const auto execute = [=](Wave& wave, const Instruction& i) {
    const auto source = [&](unsigned index) {
      return i.op_sel_hi.value_or(0) >> index & 1
                 ? half_of<Half>(wave, i[1 + index], i.op_sel >> index & 1)
                 : wave.read<float>(i[1 + index]);
    };
    const auto a = source(0), b = source(1), c = source(2);
    Lanes<float> results;
    each_lane(wave.lanes, [&](size_t n) { results[n] = multiply_add(a[n], b[n], c[n]); });
    Operand target = i[0];
    target.part = part;
    wave.write<Result>(i, target, results);
  };
  return {execute, kSelectors | kClamp};
}

template <class F>
void add_mix(Table& t, const std::string& name, F multiply_add) {
  t[name + "_f32"] = mix<float>(multiply_add);
  t[name + "lo_f16"] = mix<Half>(multiply_add, kLowHalf);
  t[name + "hi_f16"] = mix<Half>(multiply_add, kHighHalf);
}

// The short encodings have no third source, and add to their result.
const Operand& addend(const Instruction& i) { return i.operand_count > 3 ? i[3] : i[0]; }

// A chip's rounding within the sum is not documented; this rounds once.
template <class In, class Out>
void dot_reals(Wave& wave, const Instruction& i) {
  const auto a0 = half_of<In>(wave, i[1], false), a1 = half_of<In>(wave, i[1], true);
  const auto b0 = half_of<In>(wave, i[2], false), b1 = half_of<In>(wave, i[2], true);
  auto sums = wave.read<Out>(addend(i));
  each_lane(wave.lanes, [&](size_t n) {
    sums[n] = from_exact<Out>(double{a0[n]} * b0[n] + double{a1[n]} * b1[n] + sums[n]);
  });
  wave.write<Out>(i, i[0], sums);
}

template <class Word, unsigned Width, class A, class B, size_t... Index>
Word products(A a, B b, std::index_sequence<Index...>) {
  return (... + (Word(bit_field(a, Index * Width, Width)) * bit_field(b, Index * Width, Width)));
}

// A and B say whether each source's fields are signed, and Sum whether clamp's limits are.
template <unsigned Width, class A, class B, class Sum>
[[gnu::flatten]] void dot_integers(Wave& wave, const Instruction& i) {
  constexpr auto kFields = std::make_index_sequence<32 / Width>();
  const auto a = wave.read<A>(i[1]);
  const auto b = wave.read<B>(i[2]);
  auto sums = wave.read<Sum>(addend(i));
  if (i.clamp)
    for (const unsigned n : wave.active())
      sums[n] = std::clamp<i64>(products<i64, Width>(a[n], b[n], kFields) + sums[n],
                                std::numeric_limits<Sum>::min(), std::numeric_limits<Sum>::max());
  else
    each_lane(wave.lanes, [&](size_t n) { sums[n] += products<u32, Width>(a[n], b[n], kFields); });
  wave.write(i, sums);
}

template <unsigned Width>
void add_integer_dots(Table& t) {
  const auto name = [](const char* middle) {
    return format("v_dot%u%s%u", 32 / Width, middle, Width);
  };
  t[name("_u32_u")] = {dot_integers<Width, u32, u32, u32>, kClamp};
  t[name("_i32_i")] = t[name("c_i32_i")] = {dot_integers<Width, i32, i32, i32>, kClamp};
  // neg_lo says which sources are signed.
  t[name("_i32_iu")] = {
      [](Wave& wave, const Instruction& i) {
        static constexpr void (*kForms[])(Wave&, const Instruction&) = {
            dot_integers<Width, u32, u32, i32>, dot_integers<Width, i32, u32, i32>,
            dot_integers<Width, u32, i32, i32>, dot_integers<Width, i32, i32, i32>};
        kForms[i.neg_lo & 3](wave, i);
      },
      kNegations | kClamp};
}

}  // namespace

void add_mixed(Table& t) {
  add_mix(t, "v_fma_mix", [](float a, float b, float c) { return fused(a, b, c); });
  add_mix(t, "v_mad_mix", [](float a, float b, float c) { return unfused(a, b, c); });

  t["v_dot2_f32_f16"] = t["v_dot2acc_f32_f16"] = {dot_reals<Half, float>};
  t["v_dot2_f32_bf16"] = t["v_dot2acc_f32_bf16"] = {dot_reals<BFloat, float>};
  t["v_dot2_f16_f16"] = {dot_reals<Half, Half>};
  t["v_dot2_bf16_bf16"] = {dot_reals<BFloat, BFloat>};
  add_integer_dots<4>(t);
  add_integer_dots<8>(t);
  add_integer_dots<16>(t);
}

}  // namespace vgpu::isa
