// Instructions that move data between lanes, or depend on a lane's number.

#include "isa/wave.h"

namespace vgpu::isa {
namespace {

unsigned lane_named(const Wave& wave, const Operand& operand) {
  return wave.read_scalar<u32>(operand) & (wave.lanes - 1);
}

// Adds the set bits of one half of a mask that belong to lower lanes.
Operation count_lower_lanes(unsigned shift) {
  return {[=](Wave& wave, const Instruction& i) {
    const auto masks = wave.read<u32>(i[1]);
    auto counts = wave.read<u32>(i[2]);
    for (const unsigned lane : wave.active())
      counts[lane] += __builtin_popcount(masks[lane] & ((u64{1} << lane) - 1) >> shift);
    wave.write(i, counts);
  }};
}

void backward_permute(Wave& wave, const Instruction& i) {
  const auto addresses = wave.read<u32>(i[1]), data = wave.read<u32>(i[2]);
  const unsigned reach = wave.architecture.permutes_whole_wave ? wave.lanes - 1 : 31;
  Lanes<u32> results;
  for (const unsigned lane : wave.active()) {
    const unsigned source = (lane & ~reach) | ((addresses[lane] + i.offset) / 4 & reach);
    results[lane] = wave.exec() >> source & 1 ? data[source] : 0;
  }
  wave.write(i, results);
}

}  // namespace

void add_lanes(Table& t) {
  t["v_readfirstlane_b32"] = {[](Wave& wave, const Instruction& i) {
    wave.write_scalar(i[0], wave.read<u32>(i[1])[wave.exec() ? *wave.active() : 0]);
  }};
  t["v_readlane_b32"] = {[](Wave& wave, const Instruction& i) {
    wave.write_scalar(i[0], wave.vgpr(i[1])[lane_named(wave, i[2])]);
  }};
  t["v_writelane_b32"] = {[](Wave& wave, const Instruction& i) {
    wave.vgpr(i[0])[lane_named(wave, i[2])] = wave.read_scalar<u32>(i[1]);
  }};
  t["v_mbcnt_lo_u32_b32"] = count_lower_lanes(0);
  t["v_mbcnt_hi_u32_b32"] = count_lower_lanes(32);
  t["ds_bpermute_b32"] = {backward_permute, kOffsets};
}

}  // namespace vgpu::isa
