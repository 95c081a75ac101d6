// Vector integer and bit arithmetic.

#include <algorithm>
#include <limits>

#include "isa/bits.h"
#include "isa/vector.h"

namespace vgpu::isa {
namespace {

i64 i24(u32 value) { return i32(value << 8) >> 8; }
u64 u24(u32 value) { return value & 0xffffff; }

// Operands: result, carry out, a, b and perhaps carry in. A subtraction adds the complements of
// its second operand and its borrow.
template <bool Subtracts, unsigned A = 2, unsigned B = 3>
Operation carrying() {
  const auto execute = [](Wave& wave, const Instruction& i) {
    constexpr u32 kFlip = Subtracts ? ~0u : 0;
    const auto a = wave.read<u32>(i[A]), b = wave.read<u32>(i[B]);
    Lanes<u32> results, carries;
    each_lane(wave.lanes, i.operand_count > 4 ? wave.read_mask(i[4]) : 0,
              [&](size_t lane, bool carry) {
                const u32 x = a[lane], y = b[lane] ^ kFlip, sum = x + y + (carry != Subtracts);
                results[lane] = sum;
                carries[lane] = ((x & y) | ((x | y) & ~sum)) ^ kFlip;
              });
    const u64 out = lanes_where(wave.lanes, [&](size_t lane) { return i32(carries[lane]) < 0; });
    if (i.clamp)
      for (const unsigned lane : LanesOf{out}) results[lane] = ~kFlip;
    wave.write(i, results);
    wave.write_mask(i[1], out & wave.exec());
  };
  return {execute, kParts | kClamp, 2};
}

// With clamp, the result saturates where it would wrap.
template <class T, class F>
Operation saturating(F exact) {
  const auto execute = [=](Wave& wave, const Instruction& i) {
    using Limits = std::numeric_limits<T>;
    const auto a = wave.read<T>(i[1]), b = wave.read<T>(i[2]);
    Lanes<T> results;
    each_lane(wave.lanes, [&](size_t lane) { results[lane] = exact(a[lane], b[lane]); });
    if (i.clamp)
      for (const unsigned lane : wave.active())
        results[lane] = std::clamp<i64>(exact(a[lane], b[lane]), Limits::min(), Limits::max());
    wave.write(i, results);
  };
  return {execute, kParts | kClamp};
}

template <class Narrow, class Wide>
void multiply_add_wide(Wave& wave, const Instruction& i) {
  const auto a = wave.read<Narrow>(i[2]), b = wave.read<Narrow>(i[3]);
  const auto c = wave.read<Wide>(i[4]);
  Lanes<Wide> results;
  each_lane(wave.lanes,
            [&](size_t lane) { results[lane] = u64(Wide{a[lane]} * b[lane]) + c[lane]; });
  u64 carry_out = 0;
  if (i[1].kind != Operand::kNone)
    for (const unsigned lane : wave.active())
      carry_out |= u64((__int128{a[lane]} * b[lane] + c[lane]) >> 64 & 1) << lane;
  wave.write(i, results);
  wave.write_mask(i[1], carry_out);
}

template <class T>
void select(Wave& wave, const Instruction& i) {
  auto results = wave.read<T>(i[1]);
  const auto chosen = wave.read<T>(i[2]);
  // The dual-issue form does not name VCC.
  const u64 mask = i.operand_count > 3 ? wave.read_mask(i[3]) : wave.mask_at(kVcc);
  each_lane(wave.lanes, mask, [&](size_t lane, bool takes) {
    results[lane] ^= (results[lane] ^ chosen[lane]) & -T{takes};
  });
  wave.write(i, results);
}

// Selectors 0 to 7 pick a byte, 8 to 11 the sign of a half, 12 zero, and the others ones.
u32 selected_byte(u32 high, u32 low, u32 selector) {
  const u32 byte = (selector & 4 ? high : low) >> 8 * (selector & 3);
  const u32 sign = -((selector & 2 ? high : low) >> (16 * (selector & 1) + 15) & 1);
  return (selector < 8 ? byte : selector < 12 ? sign : selector == 12 ? 0 : 0xff) & 0xff;
}

u32 permute_bytes(u32 high, u32 low, u32 selectors) {
  const auto at = [=](unsigned shift) {
    return selected_byte(high, low, selectors >> shift & 0xff) << shift;
  };
  return at(0) | at(8) | at(16) | at(24);
}

template <class T>
void add_ordered(Table& t, const std::string& type) {
  t["v_add_nc_" + type] = saturating<T>(std::plus<i64>());
  t["v_sub_nc_" + type] = saturating<T>(std::minus<i64>());
  t["v_min_" + type] = per_lane([](T a, T b) { return std::min(a, b); });
  t["v_max_" + type] = per_lane([](T a, T b) { return std::max(a, b); });
  t["v_min3_" + type] = per_lane([](T a, T b, T c) { return std::min(std::min(a, b), c); });
  t["v_max3_" + type] = per_lane([](T a, T b, T c) { return std::max(std::max(a, b), c); });
  t["v_med3_" + type] =
      per_lane([](T a, T b, T c) { return std::max(std::min(a, b), std::min(std::max(a, b), c)); });
  if constexpr (sizeof(T) == 4) {
    t["v_minmax_" + type] = per_lane([](T a, T b, T c) { return std::max(std::min(a, b), c); });
    t["v_maxmin_" + type] = per_lane([](T a, T b, T c) { return std::min(std::max(a, b), c); });
    t["v_bfe_" + type] = per_lane([](T a, u32 at, u32 n) { return bit_field(a, at & 31, n & 31); });
  }
}

template <class T>
void add_shifts(Table& t, const std::string& bits) {
  using Signed = std::make_signed_t<T>;
  constexpr unsigned kLast = 8 * sizeof(T) - 1;
  t["v_lshlrev_b" + bits] = per_lane([](u32 n, T a) -> T { return a << (n & kLast); });
  t["v_lshrrev_b" + bits] = per_lane([](u32 n, T a) -> T { return a >> (n & kLast); });
  t["v_ashrrev_i" + bits] = per_lane([](u32 n, Signed a) -> Signed { return a >> (n & kLast); });
}

template <class T>
void add_logic(Table& t, const std::string& type) {
  t["v_mov_" + type] = per_lane([](T a) { return a; });
  t["v_not_" + type] = per_lane([](T a) -> T { return ~a; });
  t["v_and_" + type] = per_lane([](T a, T b) -> T { return a & b; });
  t["v_or_" + type] = per_lane([](T a, T b) -> T { return a | b; });
  t["v_xor_" + type] = per_lane([](T a, T b) -> T { return a ^ b; });
  t["v_cndmask_" + type] = {select<T>, kParts};
}

}  // namespace

void add_vector_integer(Table& t) {
  add_ordered<u16>(t, "u16");
  add_ordered<i16>(t, "i16");
  add_ordered<u32>(t, "u32");
  add_ordered<i32>(t, "i32");
  add_shifts<u16>(t, "16");
  add_shifts<u32>(t, "32");
  add_shifts<u64>(t, "64");
  add_logic<u16>(t, "b16");
  add_logic<u32>(t, "b32");

  t["v_cvt_u32_u16"] = per_lane([](u16 a) -> u32 { return a; });
  t["v_cvt_i32_i16"] = per_lane([](i16 a) -> i32 { return a; });
  t["v_mov_b64"] = per_lane([](u64 a) { return a; });
  t["v_accvgpr_read_b32"] = t["v_accvgpr_write_b32"] = t["v_accvgpr_mov_b32"] = t["v_mov_b32"];

  t["v_subrev_nc_u16"] = saturating<u16>([](i64 a, i64 b) { return b - a; });
  t["v_subrev_nc_u32"] = saturating<u32>([](i64 a, i64 b) { return b - a; });
  t["v_add_co_u32"] = t["v_add_co_ci_u32"] = carrying<false>();
  t["v_sub_co_u32"] = t["v_sub_co_ci_u32"] = carrying<true>();
  t["v_subrev_co_u32"] = t["v_subrev_co_ci_u32"] = carrying<true, 3, 2>();

  t["v_mul_lo_u16"] = per_lane([](u16 a, u16 b) -> u16 { return u32{a} * b; });
  t["v_mad_u32_u16"] = per_lane([](u16 a, u16 b, u32 c) { return u32{a} * b + c; });
  t["v_mad_i32_i16"] = per_lane([](i16 a, i16 b, u32 c) { return a * b + c; });
  t["v_mad_u16"] = t["v_mad_i16"] =
      per_lane([](u16 a, u16 b, u16 c) -> u16 { return u32{a} * b + c; });
  t["v_mul_lo_u32"] = per_lane([](u32 a, u32 b) { return a * b; });
  t["v_mul_hi_u32"] = per_lane([](u32 a, u32 b) -> u32 { return u64{a} * b >> 32; });
  t["v_mul_hi_i32"] = per_lane([](i32 a, i32 b) -> u32 { return i64{a} * b >> 32; });
  t["v_mul_u32_u24"] = per_lane([](u32 a, u32 b) -> u32 { return u24(a) * u24(b); });
  t["v_mul_i32_i24"] = per_lane([](u32 a, u32 b) -> u32 { return i24(a) * i24(b); });
  t["v_mul_hi_u32_u24"] = per_lane([](u32 a, u32 b) -> u32 { return u24(a) * u24(b) >> 32; });
  t["v_mul_hi_i32_i24"] = per_lane([](u32 a, u32 b) -> u32 { return i24(a) * i24(b) >> 32; });
  t["v_mad_u32_u24"] = per_lane([](u32 a, u32 b, u32 c) -> u32 { return u24(a) * u24(b) + c; });
  t["v_mad_i32_i24"] = per_lane([](u32 a, u32 b, u32 c) -> u32 { return i24(a) * i24(b) + c; });
  t["v_mad_u64_u32"] = {multiply_add_wide<u32, u64>};
  t["v_mad_i64_i32"] = {multiply_add_wide<i32, i64>};

  t["v_add3_u32"] = per_lane([](u32 a, u32 b, u32 c) { return a + b + c; });
  t["v_or3_b32"] = per_lane([](u32 a, u32 b, u32 c) { return a | b | c; });
  t["v_xor3_b32"] = per_lane([](u32 a, u32 b, u32 c) { return a ^ b ^ c; });
  t["v_xnor_b32"] = per_lane([](u32 a, u32 b) { return ~(a ^ b); });
  t["v_xad_u32"] = per_lane([](u32 a, u32 b, u32 c) { return (a ^ b) + c; });
  t["v_and_or_b32"] = per_lane([](u32 a, u32 b, u32 c) { return (a & b) | c; });
  t["v_lshl_or_b32"] = per_lane([](u32 a, u32 n, u32 c) { return a << (n & 31) | c; });
  t["v_lshl_add_u32"] = per_lane([](u32 a, u32 n, u32 c) { return (a << (n & 31)) + c; });
  t["v_lshl_add_u64"] = per_lane([](u64 a, u32 n, u64 c) { return (a << (n & 7)) + c; });
  t["v_add_lshl_u32"] = per_lane([](u32 a, u32 b, u32 n) { return (a + b) << (n & 31); });

  t["v_bfi_b32"] = per_lane([](u32 mask, u32 a, u32 b) { return (mask & a) | (~mask & b); });
  t["v_bfm_b32"] = per_lane([](u32 width, u32 at) { return bit_mask(width, at); });
  t["v_bfrev_b32"] = per_lane([](u32 a) { return reversed(a); });
  t["v_bcnt_u32_b32"] = per_lane([](u32 a, u32 b) { return __builtin_popcount(a) + b; });
  t["v_clz_i32_u32"] = per_lane([](u32 a) { return leading_zeros(a); });
  t["v_ctz_i32_b32"] = per_lane([](u32 a) { return trailing_zeros(a); });
  t["v_cls_i32"] = per_lane([](i32 a) { return leading_signs(a); });
  t["v_perm_b32"] = per_lane([](u32 a, u32 b, u32 s) { return permute_bytes(a, b, s); });
  t["v_alignbyte_b32"] = per_lane(
      [](u32 high, u32 low, u32 n) -> u32 { return (u64{high} << 32 | low) >> 8 * (n & 3); });
  t["v_alignbit_b32"] =
      per_lane([](u32 high, u32 low, u32 n) -> u32 { return (u64{high} << 32 | low) >> (n & 31); });
}

}  // namespace vgpu::isa
