#include "isa/mnemonics.h"

#include <cstring>

namespace vgpu::isa {
namespace {

// Applied in order. A final "$" ties the old text to the end of the mnemonic.
constexpr struct {
  const char *old_text, *new_text;
} kRenames[] = {
    // Encodings.
    {"_e32$", "$"},
    {"_e64$", "$"},
    {"_sdwa$", "$"},
    {"v_dual_", "v_"},
    // What gfx11 renamed.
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
};

}  // namespace

std::string canonical_name(std::string mnemonic) {
  mnemonic += '$';
  for (const auto& rename : kRenames)
    if (const size_t at = mnemonic.find(rename.old_text); at != std::string::npos)
      mnemonic.replace(at, strlen(rename.old_text), rename.new_text);
  mnemonic.pop_back();
  return mnemonic;
}

}  // namespace vgpu::isa
