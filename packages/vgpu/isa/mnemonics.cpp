#include "isa/mnemonics.h"

#include <cstring>

namespace vgpu::isa {
namespace {

// Applied in order. A final "$" ties the old text to the end of the mnemonic.
constexpr struct {
  const char *old_text, *new_text;
  unsigned last_generation = ~0u;  // later ones use the old text for something else
} kRenames[] = {
    // Encodings.
    {"_dpp$", "$"},
    {"_e32$", "$"},
    {"_e64$", "$"},
    {"_sdwa$", "$"},
    {"v_dual_", "v_"},
    // What gfx9 renamed.
    {"v_add_u32", "v_add_co_u32", 8},
    {"v_sub_u32", "v_sub_co_u32", 8},
    {"v_subrev_u32", "v_subrev_co_u32", 8},
    {"v_addc_u32", "v_addc_co_u32"},
    {"v_subb_u32", "v_subb_co_u32"},
    {"v_subbrev_u32", "v_subbrev_co_u32"},
    {"_legacy_u16", "_u16"},
    {"_legacy_f16", "_f16"},
    // What gfx10 renamed.
    {"v_add_u", "v_add_nc_u"},
    {"v_add_i", "v_add_nc_i"},
    {"v_sub_u", "v_sub_nc_u"},
    {"v_sub_i", "v_sub_nc_i"},
    {"v_subrev_u", "v_subrev_nc_u"},
    {"v_addc_co_", "v_add_co_ci_"},
    {"v_subb_co_", "v_sub_co_ci_"},
    {"v_subbrev_co_", "v_subrev_co_ci_"},
    {"v_cmpx_", "v_cmp_and_cmpx_", 9},
    // What gfx11 renamed.
    {"v_dot2c_", "v_dot2acc_"},
    {"_dword$", "_b32$"},
    {"_dwordx2$", "_b64$"},
    {"_dwordx3$", "_b96$"},
    {"_dwordx4$", "_b128$"},
    {"_dwordx8$", "_b256$"},
    {"_dwordx16$", "_b512$"},
    {"_ubyte$", "_u8$"},
    {"_sbyte$", "_i8$"},
    {"_ushort$", "_u16$"},
    {"_sshort$", "_i16$"},
    {"_byte$", "_b8$"},
    {"_short$", "_b16$"},
    {"_ubyte_d16$", "_d16_u8$"},
    {"_sbyte_d16$", "_d16_i8$"},
    {"_short_d16$", "_d16_b16$"},
    {"_ubyte_d16_hi$", "_d16_hi_u8$"},
    {"_sbyte_d16_hi$", "_d16_hi_i8$"},
    {"_byte_d16_hi$", "_d16_hi_b8$"},
    {"_short_d16_hi$", "_d16_hi_b16$"},
    {"ds_wrxchg", "ds_storexchg"},
    {"v_cvt_pkrtz_", "v_cvt_pk_rtz_"},
    {"ds_read", "ds_load"},
    {"ds_write", "ds_store"},
    {"2st64_", "2_stride64_"},
    {"ds_load2_", "ds_load_2addr_"},
    {"ds_store2_", "ds_store_2addr_"},
    {"s_andn2_", "s_and_not1_"},
    {"s_orn2_", "s_or_not1_"},
    {"s_ff1_i32_", "s_ctz_i32_"},
    {"s_flbit_i32_b", "s_clz_i32_u"},
    {"s_flbit_i32$", "s_cls_i32$"},
    {"s_inst_prefetch", "s_set_inst_prefetch_distance"},
    {"v_ffbh_u32", "v_clz_i32_u32"},
    {"v_ffbl_b32", "v_ctz_i32_b32"},
    {"v_ffbh_i32", "v_cls_i32"},
    // What gfx12 renamed.
    {"_num_f", "_f"},
    {"v_mad_co_", "v_mad_"},
    {"s_add_co_ci_", "s_addc_"},
    {"s_sub_co_ci_", "s_subb_"},
    {"s_add_co_", "s_add_"},
    {"s_sub_co_", "s_sub_"},
    {"s_addk_co_", "s_addk_"},
};

}  // namespace

std::string canonical_name(std::string mnemonic, unsigned generation) {
  mnemonic += '$';
  for (const auto& rename : kRenames)
    if (const size_t at = mnemonic.find(rename.old_text);
        at != std::string::npos && generation <= rename.last_generation)
      mnemonic.replace(at, strlen(rename.old_text), rename.new_text);
  mnemonic.pop_back();
  return mnemonic;
}

bool keeps_other_half(const std::string& mnemonic, unsigned generation) {
  if (generation != 9) return generation > 9;
  // On gfx9 only the instructions that have op_sel do.
  if (mnemonic.find("_legacy_") != std::string::npos) return false;
  for (const char* start :
       {"v_pk_", "v_mad_", "v_fma_", "v_min3_", "v_max3_", "v_med3_", "v_div_fixup_", "v_add_i16",
        "v_sub_i16", "v_cvt_pk_fp8_", "v_cvt_pk_bf8_"})
    if (mnemonic.rfind(start, 0) == 0) return true;
  return false;
}

}  // namespace vgpu::isa
