#include "isa/dpp.h"

namespace vgpu::isa {
namespace {

constexpr int kNone = LaneMove::kNoLane;

// A row has 16 lanes, in four banks.
int in_row(int lane, int position) {
  return position < 0 || position > 15 ? kNone : (lane & ~15) | position;
}

// row_bcast:15 gives each row the last lane of the row before; :31 gives the upper half lane 31.
int broadcast(int lane, int last) { return lane <= last ? kNone : (lane & ~last) - 1; }

constexpr struct {
  Text name;
  int (*source)(int lane, int n);
} kPatterns[] = {
    {"row_shl", [](int lane, int n) { return in_row(lane, lane % 16 + n); }},
    {"row_shr", [](int lane, int n) { return in_row(lane, lane % 16 - n); }},
    {"row_ror", [](int lane, int n) { return in_row(lane, (lane - n) & 15); }},
    {"row_share", in_row},
    {"row_newbcast", in_row},
    {"row_xmask", [](int lane, int n) { return lane ^ n; }},
    {"row_mirror", [](int lane, int) { return lane ^ 15; }},
    {"row_half_mirror", [](int lane, int) { return lane ^ 7; }},
    {"row_bcast", broadcast},
    {"wave_shl", [](int lane, int) { return lane < 63 ? lane + 1 : kNone; }},
    {"wave_shr", [](int lane, int) { return lane > 0 ? lane - 1 : kNone; }},
    {"wave_rol", [](int lane, int) { return (lane + 1) & 63; }},
    {"wave_ror", [](int lane, int) { return (lane - 1) & 63; }},
};

template <class F>
bool set_pattern(std::optional<LaneMove>& move, F source) {
  move.emplace();
  for (unsigned lane = 0; lane < kMaxLanes; ++lane) move->sources[lane] = source(lane);
  return true;
}

void execute(Wave& wave, const Instruction& i) {
  const Instruction& fed = i.inner[0];
  const Operand& spare = fed[fed.operation->first_source];
  u64 written = 0;
  for (unsigned index = 0; index < i[0].count; ++index)
    written = move_lanes(wave, *i.move, wave.vgpr(i[0], index), wave.vgpr(spare, index));
  const WithLanes only(wave, written);
  fed.operation->execute(wave, fed);
}

}  // namespace

bool apply_lane_move(Text key, Text value, std::optional<LaneMove>& move) {
  const int number = parse_integer(value).value_or(0);
  for (const auto& pattern : kPatterns)
    if (key == pattern.name)
      return set_pattern(move, [&](int lane) { return pattern.source(lane, number); });
  if (key == "quad_perm" || key == "dpp8") {
    const std::vector<unsigned> list = parse_list(value);
    const size_t size = list.size();
    if (size != (key == "dpp8" ? 8 : 4)) return false;
    set_pattern(move, [&](int lane) { return lane - lane % size + list[lane % size]; });
    move->reads_zero = key == "dpp8";
    return true;
  }
  if (!move) return false;
  if (key == "row_mask") return move->rows = number, true;
  if (key == "bank_mask") return move->banks = number, true;
  // Older assemblers wrote this bit, when set, as 0.
  if (key == "bound_ctrl") return move->reads_zero = true;
  if (key == "fi") return move->reads_inactive = number, true;
  return false;
}

Instruction with_lanes_moved(Instruction instruction, const Architecture& architecture) {
  if (instruction.operation->sets_exec)
    throw Fault("DPP on a comparison that sets EXEC is not implemented");
  static const Operation* const operation = new Operation{execute};
  Operand& source = instruction.operands.at(instruction.operation->first_source);
  Instruction wrapper;
  wrapper.operation = operation;
  wrapper.operands[0] = source;
  wrapper.multiply_adds = instruction.multiply_adds;
  wrapper.move = instruction.move;
  source.first = architecture.vector_registers;
  wrapper.inner = {std::move(instruction)};
  return wrapper;
}

u64 move_lanes(const Wave& wave, const LaneMove& move, const u32* from, u32* to) {
  const u64 readable = move.reads_inactive ? wave.all_lanes : wave.exec();
  u64 written = 0;
  for (const unsigned lane : wave.active()) {
    const unsigned source = move.sources[lane];
    const bool is_there = source < kMaxLanes && readable >> source & 1;
    to[lane] = is_there ? from[source] : 0;
    const bool is_enabled = move.rows >> lane / 16 & move.banks >> lane / 4 % 4 & 1;
    written |= u64{is_enabled && (is_there || move.reads_zero)} << lane;
  }
  return written;
}

}  // namespace vgpu::isa
