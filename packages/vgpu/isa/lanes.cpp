// Instructions that move data between lanes or registers, or depend on a lane's number.

#include <algorithm>

#include "isa/dpp.h"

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

// Each active lane gets the value of lane source(lane), or zero if that one is inactive.
template <class F>
void pull(Wave& wave, const Instruction& i, const Operand& data, F source) {
  auto values = wave.read<u32>(data);
  each_lane(wave.lanes, wave.exec(),
            [&](size_t lane, bool active) { values[lane] &= -u32{active}; });
  Lanes<u32> sources, results;
  each_lane(wave.lanes, [&](size_t lane) { sources[lane] = source(u32(lane)); });
  each_lane(wave.lanes, [&](size_t lane) { results[lane] = values[sources[lane]]; });
  wave.write(i, results);
}

unsigned reach_of(const Wave& wave) {
  return wave.architecture.permutes_whole_wave ? wave.lanes - 1 : 31;
}

void backward_permute(Wave& wave, const Instruction& i) {
  const auto addresses = wave.read<u32>(i[1]);
  const u32 reach = reach_of(wave), offset = i.offset;
  pull(wave, i, i[2],
       [&](u32 lane) { return (lane & ~reach) | ((addresses[lane] + offset) / 4 & reach); });
}

// Where several lanes send to one, the highest wins.
void forward_permute(Wave& wave, const Instruction& i) {
  const auto addresses = wave.read<u32>(i[1]), data = wave.read<u32>(i[2]);
  const u32 reach = reach_of(wave);
  Lanes<u32> results{};
  for (const unsigned lane : wave.active())
    results[(lane & ~reach) | ((addresses[lane] + i.offset) / 4 & reach)] = data[lane];
  wave.write(i, results);
}

// The offset is a pattern: a rotation, a choice within each four lanes, or masks for the lane's
// number.
void swizzle(Wave& wave, const Instruction& i) {
  const u32 pattern = u16(i.immediate);
  if (pattern >= (wave.architecture.generation < 9 ? 0xc000 : 0xe000))
    throw Fault("this swizzle is not implemented");
  pull(wave, i, i[1], [=](u32 lane) {
    if (pattern >= 0xc000) {
      const u32 kept = pattern | 32, steps = pattern >> 5;
      return (lane & kept & 63) | ((pattern & 0x400 ? lane - steps : lane + steps) & ~kept & 31);
    }
    if (pattern & 0x8000) return (lane & ~3) | (pattern >> 2 * (lane & 3) & 3);
    return (lane & 32) | ((((lane & pattern) | pattern >> 5) ^ pattern >> 10) & 31);
  });
}

// Within a row of 16 lanes, or from the row beside it. op_sel's bits are DPP's two choices.
Operation permute_row(bool crosses, bool by_lane) {
  const auto execute = [=](Wave& wave, const Instruction& i) {
    const auto low = wave.read<u32>(i[2]), high = wave.read<u32>(i[3]);
    LaneMove move;
    move.reads_inactive = i.op_sel & 1;
    move.reads_zero = i.op_sel & 2;
    each_lane(wave.lanes, [&](size_t lane) {
      const u32 choice = by_lane ? low[lane] : (lane & 8 ? high : low)[lane] >> 4 * (lane & 7);
      move.sources[lane] = ((lane & ~15) ^ (crosses ? 16 : 0)) | (choice & 15);
    });
    Lanes<u32> results;
    const WithLanes written(wave, move_lanes(wave, move, wave.vgpr(i[1]), results.data()));
    wave.write(i, results);
  };
  return {execute, kSelectors};
}

void swap_halves(Wave& wave, const Instruction& i) {
  if (wave.lanes == 32) return;
  auto values = wave.read<u32>(i[1]);
  std::swap_ranges(values.begin(), values.begin() + 32, values.begin() + 32);
  wave.write(i, values);
}

template <class T>
void swap_registers(Wave& wave, const Instruction& i) {
  auto first = wave.read<T>(i[0]), second = wave.read<T>(i[1]);
  wave.write<T>(i, i[0], second);
  wave.write<T>(i, i[1], first);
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
  t["ds_permute_b32"] = {forward_permute, kOffsets};
  t["ds_swizzle_b32"] = {swizzle, kOffsets};
  t["v_permlane16_b32"] = permute_row(false, false);
  t["v_permlanex16_b32"] = permute_row(true, false);
  t["v_permlane16_var_b32"] = permute_row(false, true);
  t["v_permlanex16_var_b32"] = permute_row(true, true);
  t["v_permlane64_b32"] = {swap_halves};
  t["v_swap_b32"] = {swap_registers<u32>};
  t["v_swap_b16"] = {swap_registers<u16>};
}

}  // namespace vgpu::isa
