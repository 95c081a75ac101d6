// Scalar arithmetic.

#include "isa/bits.h"

namespace vgpu::isa {
namespace {

enum Scc { kKeepsScc, kSccIfNonZero };

template <class F, class Result, class A>
Result call(F function, Result (F::*)(A) const, const Wave& wave, const Instruction& i) {
  return function(wave.read_scalar<A>(i[1]));
}

template <class F, class Result, class A, class B>
Result call(F function, Result (F::*)(A, B) const, const Wave& wave, const Instruction& i) {
  return function(wave.read_scalar<A>(i[1]), wave.read_scalar<B>(i[2]));
}

// The function's signature gives the operands' types.
template <class F>
Operation compute(Scc rule, F function) {
  return {[=](Wave& wave, const Instruction& i) {
    const auto result = call(function, &F::operator(), wave, i);
    wave.write_scalar(i[0], result);
    if (rule == kSccIfNonZero) wave.scc = result != 0;
  }};
}

// The function reads and sets SCC itself.
template <class T, class F>
Operation with_scc(F function) {
  return {[=](Wave& wave, const Instruction& i) {
    const T result = function(wave.read_scalar<T>(i[1]), wave.read_scalar<T>(i[2]), wave.scc);
    wave.write_scalar(i[0], result);
  }};
}

// SCC says that the exact result does not fit in T.
template <class T, class F>
Operation overflowing(F exact) {
  return with_scc<T>([=](i64 a, i64 b, bool& scc) {
    const i64 result = exact(a, b, scc);
    scc = result != T(result);
    return T(result);
  });
}

template <class T, class F>
void add_logic(Table& t, const std::string& name, F function) {
  const std::string type = sizeof(T) == 8 ? "_b64" : "_b32";
  t["s_" + name + type] = compute(kSccIfNonZero, [=](T a, T b) -> T { return function(a, b); });
  t["s_" + name + "_saveexec" + type] = {[=](Wave& wave, const Instruction& i) {
    const T old = wave.read_scalar<T>(sgpr_pair(kExec));
    const T exec = function(wave.read_scalar<T>(i[1]), old);
    wave.write_scalar(sgpr_pair(kExec), exec);
    wave.write_scalar(i[0], old);
    wave.scc = exec != 0;
  }};
}

template <class T>
void add_bitwise(Table& t, const std::string& bits) {
  using Signed = std::make_signed_t<T>;
  constexpr unsigned kLast = 8 * sizeof(T) - 1;
  add_logic<T>(t, "and", [](T a, T b) { return a & b; });
  add_logic<T>(t, "or", [](T a, T b) { return a | b; });
  add_logic<T>(t, "xor", [](T a, T b) { return a ^ b; });
  add_logic<T>(t, "nand", [](T a, T b) { return ~(a & b); });
  add_logic<T>(t, "nor", [](T a, T b) { return ~(a | b); });
  add_logic<T>(t, "xnor", [](T a, T b) { return ~(a ^ b); });
  add_logic<T>(t, "and_not1", [](T a, T b) { return a & ~b; });
  add_logic<T>(t, "or_not1", [](T a, T b) { return a | ~b; });

  t["s_mov_b" + bits] = compute(kKeepsScc, [](T a) { return a; });
  t["s_not_b" + bits] = compute(kSccIfNonZero, [](T a) { return ~a; });
  t["s_lshl_b" + bits] = compute(kSccIfNonZero, [](T a, u32 n) { return a << (n & kLast); });
  t["s_lshr_b" + bits] = compute(kSccIfNonZero, [](T a, u32 n) { return a >> (n & kLast); });
  t["s_ashr_i" + bits] = compute(kSccIfNonZero, [](Signed a, u32 n) { return a >> (n & kLast); });
  t["s_bfe_u" + bits] =
      compute(kSccIfNonZero, [](T a, u32 f) { return bit_field(a, f & kLast, f >> 16 & 127); });
  t["s_bfe_i" + bits] = compute(
      kSccIfNonZero, [](Signed a, u32 f) { return bit_field(a, f & kLast, f >> 16 & 127); });
  t["s_bcnt1_i32_b" + bits] = compute(kSccIfNonZero, [](T a) { return __builtin_popcountll(a); });
  t["s_ctz_i32_b" + bits] = compute(kKeepsScc, [](T a) { return trailing_zeros(a); });
  t["s_cselect_b" + bits] = with_scc<T>([](T a, T b, bool scc) { return scc ? a : b; });
  t["s_cmov_b" + bits] = {[](Wave& wave, const Instruction& i) {
    if (wave.scc) wave.write_scalar(i[0], wave.read_scalar<T>(i[1]));
  }};
  for (const unsigned bit : {0, 1}) {
    const std::string suffix = std::to_string(bit) + "_b" + bits;
    t["s_bitcmp" + suffix] = {[=](Wave& wave, const Instruction& i) {
      wave.scc = (wave.read_scalar<T>(i[0]) >> (wave.read_scalar<u32>(i[1]) & kLast) & 1) == bit;
    }};
    t["s_bitset" + suffix] = {[=](Wave& wave, const Instruction& i) {
      const T mask = T{1} << (wave.read_scalar<u32>(i[1]) & kLast);
      wave.write_scalar<T>(i[0], (wave.read_scalar<T>(i[0]) & ~mask) | (bit ? mask : 0));
    }};
  }
}

template <class T, class F>
void add_comparison(Table& t, const std::string& name, F holds) {
  t["s_cmp_" + name] = {[=](Wave& wave, const Instruction& i) {
    wave.scc = holds(wave.read_scalar<T>(i[0]), wave.read_scalar<T>(i[1]));
  }};
  if (sizeof(T) == 8) return;
  t["s_cmpk_" + name] = {[=](Wave& wave, const Instruction& i) {
    wave.scc =
        holds(wave.read_scalar<T>(i[0]), std::is_signed_v<T> ? i.immediate : u16(i.immediate));
  }};
}

template <class T>
void add_ordered(Table& t, const std::string& type) {
  add_comparison<T>(t, "eq_" + type, std::equal_to<T>());
  add_comparison<T>(t, "lg_" + type, std::not_equal_to<T>());
  add_comparison<T>(t, "lt_" + type, std::less<T>());
  add_comparison<T>(t, "le_" + type, std::less_equal<T>());
  add_comparison<T>(t, "gt_" + type, std::greater<T>());
  add_comparison<T>(t, "ge_" + type, std::greater_equal<T>());
  t["s_min_" + type] = with_scc<T>([](T a, T b, bool& scc) { return (scc = a < b) ? a : b; });
  t["s_max_" + type] = with_scc<T>([](T a, T b, bool& scc) { return (scc = a > b) ? a : b; });
}

}  // namespace

void add_scalar(Table& t) {
  add_bitwise<u32>(t, "32");
  add_bitwise<u64>(t, "64");
  add_ordered<u32>(t, "u32");
  add_ordered<i32>(t, "i32");
  add_comparison<u64>(t, "eq_u64", std::equal_to<u64>());
  add_comparison<u64>(t, "lg_u64", std::not_equal_to<u64>());

  t["s_add_u32"] = overflowing<u32>([](i64 a, i64 b, bool) { return a + b; });
  t["s_add_i32"] = overflowing<i32>([](i64 a, i64 b, bool) { return a + b; });
  t["s_sub_u32"] = overflowing<u32>([](i64 a, i64 b, bool) { return a - b; });
  t["s_sub_i32"] = overflowing<i32>([](i64 a, i64 b, bool) { return a - b; });
  t["s_addc_u32"] = overflowing<u32>([](i64 a, i64 b, bool carry) { return a + b + carry; });
  t["s_subb_u32"] = overflowing<u32>([](i64 a, i64 b, bool borrow) { return a - b - borrow; });
  for (const unsigned n : {1, 2, 3, 4})
    t["s_lshl" + std::to_string(n) + "_add_u32"] =
        overflowing<u32>([=](i64 a, i64 b, bool) { return (a << n) + b; });

  t["s_add_nc_u64"] = compute(kKeepsScc, [](u64 a, u64 b) { return a + b; });
  t["s_sub_nc_u64"] = compute(kKeepsScc, [](u64 a, u64 b) { return a - b; });
  t["s_mul_u64"] = compute(kKeepsScc, [](u64 a, u64 b) { return a * b; });
  t["s_mul_i32"] = compute(kKeepsScc, [](u32 a, u32 b) { return a * b; });
  t["s_mul_hi_u32"] = compute(kKeepsScc, [](u32 a, u32 b) { return u32(u64{a} * b >> 32); });
  t["s_mul_hi_i32"] = compute(kKeepsScc, [](i32 a, i32 b) { return i32(i64{a} * b >> 32); });
  t["s_abs_i32"] = compute(kSccIfNonZero, [](i32 a) { return a < 0 ? -u32(a) : u32(a); });
  t["s_absdiff_i32"] =
      compute(kSccIfNonZero, [](u32 a, u32 b) { return i32(a - b) < 0 ? b - a : a - b; });
  t["s_sext_i32_i8"] = compute(kKeepsScc, [](u32 a) -> i32 { return i8(a); });
  t["s_sext_i32_i16"] = compute(kKeepsScc, [](u32 a) -> i32 { return i16(a); });
  t["s_brev_b32"] = compute(kKeepsScc, [](u32 a) { return reversed(a); });
  t["s_bfm_b32"] = compute(kKeepsScc, [](u32 width, u32 at) { return bit_mask(width, at); });
  t["s_clz_i32_u32"] = compute(kKeepsScc, [](u32 a) { return leading_zeros(a); });
  t["s_clz_i32_u64"] = compute(kKeepsScc, [](u64 a) { return a ? __builtin_clzll(a) : -1; });
  t["s_cls_i32"] = compute(kKeepsScc, [](i32 a) { return leading_signs(a); });
  t["s_pack_ll_b32_b16"] = compute(kKeepsScc, [](u32 a, u32 b) { return u16(a) | b << 16; });
  t["s_pack_lh_b32_b16"] =
      compute(kKeepsScc, [](u32 a, u32 b) { return u16(a) | (b & 0xffff0000); });
  t["s_pack_hl_b32_b16"] = compute(kKeepsScc, [](u32 a, u32 b) { return a >> 16 | b << 16; });
  t["s_pack_hh_b32_b16"] =
      compute(kKeepsScc, [](u32 a, u32 b) { return a >> 16 | (b & 0xffff0000); });

  t["s_movk_i32"] = {
      [](Wave& wave, const Instruction& i) { wave.write_scalar<i32>(i[0], i.immediate); }};
  t["s_cmovk_i32"] = {[](Wave& wave, const Instruction& i) {
    if (wave.scc) wave.write_scalar<i32>(i[0], i.immediate);
  }};
  t["s_addk_i32"] = {[](Wave& wave, const Instruction& i) {
    i32 sum;
    wave.scc = __builtin_add_overflow(wave.read_scalar<i32>(i[0]), i.immediate, &sum);
    wave.write_scalar(i[0], sum);
  }};
  t["s_mulk_i32"] = {[](Wave& wave, const Instruction& i) {
    wave.write_scalar<u32>(i[0], wave.read_scalar<u32>(i[0]) * i.immediate);
  }};
}

}  // namespace vgpu::isa
