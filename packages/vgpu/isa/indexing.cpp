#include "isa/indexing.h"

namespace vgpu::isa {
namespace {

// In that mode M0 holds the index, and the operands to which it applies.
constexpr u32 kIndex = 0xff, kFirstSource = 1 << 12, kResult = 1 << 15, kOperands = 0xf000;

Operand moved(Operand operand, u32 by) {
  if (operand.kind != Operand::kVgpr || !by) return operand;
  if (u64{operand.first} + by >= kVgprs) throw Fault("the register's number is out of range");
  operand.first += by;
  return operand;
}

void move(Wave& wave, const Instruction& i, u32 result_by, u32 source_by) {
  auto values = wave.read<u32>(moved(i[1], source_by));
  wave.write<u32>(i, moved(i[0], result_by), values);
}

void begin_indexing(Wave& wave, const Instruction& i) {
  const u32 chosen = (wave.read_scalar<u32>(i[0]) & kIndex) | (u16(i.immediate) << 4 & kOperands);
  wave.sgprs[kM0] = (wave.sgprs[kM0] & ~(kIndex | kOperands)) | chosen;
  wave.is_indexing = true;
}

}  // namespace

void execute_indexed(Wave& wave, const Instruction& i) {
  if (i.text.rfind("v_", 0) != 0) return i.operation->execute(wave, i);
  // LLVM uses no other.
  if (i.text.rfind("v_mov_b32_e32 ", 0) != 0) throw Fault("only a move can be indexed");
  const u32 m0 = wave.sgprs[kM0], index = m0 & kIndex;
  move(wave, i, m0 & kResult ? index : 0, m0 & kFirstSource ? index : 0);
}

void add_indexing(Table& t) {
  t["v_movreld_b32"] = {
      [](Wave& wave, const Instruction& i) { move(wave, i, wave.sgprs[kM0], 0); }};
  t["v_movrels_b32"] = {
      [](Wave& wave, const Instruction& i) { move(wave, i, 0, wave.sgprs[kM0]); }};
  t["s_set_gpr_idx_on"] = {begin_indexing};
  t["s_set_gpr_idx_off"] = {[](Wave& wave, const Instruction&) { wave.is_indexing = false; }};
}

}  // namespace vgpu::isa
