// Packed arithmetic: the same operation on both halves of a register, or of a pair of them.

#include <algorithm>
#include <limits>

#include "isa/reals.h"
#include "isa/wave.h"

namespace vgpu::isa {
namespace {

template <class T>
Operand element(Operand operand, bool high) {
  if (kBytes<T> == 2) {
    operand.part = high ? kHighHalf : kLowHalf;
  } else if (operand.kind == Operand::kVgpr || operand.kind == Operand::kSgpr) {
    operand.first += high;
  } else if (high) {
    // A constant fills only the low element.
    if (i64(operand.wide) < 0 && operand.kind != Operand::kReal)
      throw Fault("the high element of a negative constant is not implemented");
    operand.kind = Operand::kNone;
  }
  return operand;
}

template <class T>
Lanes<Held<T>> source(const Wave& wave, const Instruction& i, unsigned index, bool for_high) {
  const unsigned selectors = for_high ? i.op_sel_hi.value_or(~0u) : i.op_sel;
  Operand operand = element<T>(i[1 + index], selectors >> index & 1);
  operand.negate = (for_high ? i.neg_hi : i.neg_lo) >> index & 1;
  return wave.read<T>(operand);
}

template <class T>
void write_both(Wave& wave, const Instruction& i, Lanes<Held<T>> low, Lanes<Held<T>> high) {
  wave.write<T>(i, element<T>(i[0], false), low);
  wave.write<T>(i, element<T>(i[0], true), high);
}

// An integer function returns the exact result, so that clamp can saturate it.
template <class T, class F>
Operation packed(F function, unsigned modifiers = kIsReal<T> ? kClamp | kNegations : 0) {
  const auto compute = [=](const Wave& wave, const Instruction& i,
                           bool high) __attribute__((flatten)) {
    constexpr bool kIsBinary = std::is_invocable_v<F, T, T>;
    const auto a = source<T>(wave, i, 0, high), b = source<T>(wave, i, 1, high);
    Lanes<Held<T>> c, results;
    if (!kIsBinary) c = source<T>(wave, i, 2, high);
    const auto exact = [&](size_t lane) {
      if constexpr (kIsBinary)
        return function(a[lane], b[lane]);
      else
        return function(a[lane], b[lane], c[lane]);
    };
    each_lane(wave.lanes, [&](size_t lane) { results[lane] = exact(lane); });
    if constexpr (!kIsReal<T>)
      if (i.clamp)
        for (const unsigned lane : wave.active())
          results[lane] = std::clamp<i64>(exact(lane), std::numeric_limits<T>::min(),
                                          std::numeric_limits<T>::max());
    return results;
  };
  return {[=](Wave& wave, const Instruction& i) {
            write_both<T>(wave, i, compute(wave, i, false), compute(wave, i, true));
          },
          kSelectors | modifiers};
}

template <class T>
void add_real(Table& t, const std::string& type) {
  t["v_pk_add_" + type] = packed<T>([](T a, T b) { return a + b; });
  t["v_pk_mul_" + type] = packed<T>([](T a, T b) { return a * b; });
  t["v_pk_fma_" + type] = packed<T>([](T a, T b, T c) { return fused(a, b, c); });
}

template <class T>
void add_integer(Table& t, const std::string& type) {
  t["v_pk_add_" + type] = packed<T>([](i64 a, i64 b) { return a + b; }, kClamp);
  t["v_pk_sub_" + type] = packed<T>([](i64 a, i64 b) { return a - b; }, kClamp);
  t["v_pk_mad_" + type] = packed<T>([](i64 a, i64 b, i64 c) { return a * b + c; }, kClamp);
  t["v_pk_min_" + type] = packed<T>([](T a, T b) { return std::min(a, b); });
  t["v_pk_max_" + type] = packed<T>([](T a, T b) { return std::max(a, b); });
}

}  // namespace

void add_packed(Table& t) {
  add_real<Half>(t, "f16");
  add_real<float>(t, "f32");
  add_integer<u16>(t, "u16");
  add_integer<i16>(t, "i16");

  t["v_pk_min_f16"] = packed<Half>([](float a, float b) { return minimum(a, b); });
  t["v_pk_max_f16"] = packed<Half>([](float a, float b) { return maximum(a, b); });
  t["v_pk_mul_lo_u16"] = packed<u16>([](i64 a, i64 b) { return a * b; });
  t["v_pk_lshlrev_b16"] = packed<u16>([](u16 n, u16 a) { return a << (n & 15); });
  t["v_pk_lshrrev_b16"] = packed<u16>([](u16 n, u16 a) { return a >> (n & 15); });
  t["v_pk_ashrrev_i16"] = packed<i16>([](i16 n, i16 a) { return a >> (n & 15); });
  t["v_pk_fmac_f16"] = {[](Wave& wave, const Instruction& i) {
    const auto half = [&](bool high) {
      const auto a = source<Half>(wave, i, 0, high), b = source<Half>(wave, i, 1, high);
      auto sums = wave.read<Half>(element<Half>(i[0], high));
      each_lane(wave.lanes, [&](size_t n) { sums[n] = fused<Half>(a[n], b[n], sums[n]); });
      return sums;
    };
    write_both<Half>(wave, i, half(false), half(true));
  }};
  // One element from each source, both chosen by op_sel.
  t["v_pk_mov_b32"] = {[](Wave& wave, const Instruction& i) {
                         write_both<u32>(wave, i, source<u32>(wave, i, 0, false),
                                         source<u32>(wave, i, 1, false));
                       },
                       kSelectors};
}

}  // namespace vgpu::isa
