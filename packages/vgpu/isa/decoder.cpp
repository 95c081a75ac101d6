#include "isa/decoder.h"

#include <algorithm>

#include "isa/dpp.h"
#include "isa/dual.h"
#include "isa/mnemonics.h"
#include "isa/operand_text.h"
#include "isa/work.h"

namespace vgpu::isa {
namespace {

const Table& operations() {
  static const Table* const table = [] {
    auto* all = new Table;
    for (const auto add : {add_control, add_scalar, add_vector_integer, add_vector_float,
                           add_packed, add_mixed, add_division, add_float8, add_mfma, add_wmma,
                           add_compare, add_lanes, add_indexing, add_memory, add_lds, add_scratch})
      add(*all);
    return all;
  }();
  return *table;
}

bool select_part(Text name, Instruction& instruction, unsigned index) {
  if (index >= instruction.operand_count) return false;
  if (name == "DWORD") return true;
  const u8 width = strip(name, "BYTE_") ? 8 : strip(name, "WORD_") ? 16 : 0;
  const auto position = parse_integer(name);
  if (!width || !position) return false;
  instruction.operands[index].part = {u8(*position * width), width};
  return true;
}

// "[1,0,0]" is 1.
std::optional<unsigned> parse_flags(Text text) {
  const std::vector<unsigned> bits = parse_list(text);
  if (bits.empty()) return std::nullopt;
  unsigned flags = 0;
  for (size_t at = 0; at < bits.size(); ++at) flags |= bits[at] << at;
  return flags;
}

// op_sel:[a,b,d] picks the high halves of the sources, and after them of the result.
void select_halves(unsigned flags, Instruction& instruction) {
  for (const unsigned position : LanesOf{flags}) {
    const size_t index = instruction.operation->first_source + position;
    instruction.operands.at(index < instruction.operand_count ? index : 0).part = kHighHalf;
  }
}

// The kind of modifier that it was, or 0.
unsigned apply_modifier(Text text, Instruction& instruction) {
  const size_t colon = text.find(':');
  const Text key = text.substr(0, colon), value = colon == Text::npos ? "" : text.substr(colon + 1);
  const unsigned sources = instruction.operation->first_source;
  const auto number = parse_integer(value);

  if (key == "offset" && number) return instruction.offset = *number, kOffsets;
  // Its operation takes the pattern from the instruction's constant.
  if (key == "offset" && value.substr(0, 8) == "swizzle(") return kOffsets;
  if (apply_lane_move(key, value, instruction.move)) return kLaneMove;
  if (key == "offset0" && number) return instruction.offset0 = *number, kOffsets;
  if (key == "offset1" && number) return instruction.offset1 = *number, kOffsets;
  if (key == "offen") return instruction.offen = true, kOffen;
  if (key == "glc" || key == "sc0" || (key == "th" && value.find("_RETURN") != Text::npos))
    instruction.returns = true;
  for (const Text policy : {"glc", "slc", "dlc", "sc0", "sc1", "nt", "th", "scope"})
    if (key == policy) return kCachePolicy;
  if (key == "clamp") return instruction.clamp = true, kClamp;
  if (key == "mul" && number) return instruction.scale = *number, kScale;
  if (key == "div" && number) return instruction.scale = 1.0f / *number, kScale;
  if (text == "dst_unused:UNUSED_PAD") return instruction.preserve = false, kParts;
  if (text == "dst_unused:UNUSED_PRESERVE") return instruction.preserve = true, kParts;
  if (key == "dst_sel" && select_part(value, instruction, 0)) return kParts;
  if (key == "src0_sel" && select_part(value, instruction, sources)) return kParts;
  if (key == "byte_sel" && select_part("BYTE_" + std::string(value), instruction, sources))
    return kParts;
  if (key == "src1_sel" && select_part(value, instruction, sources + 1)) return kParts;

  const auto flags = parse_flags(value);
  if (!flags) return 0;
  if (key == "op_sel" && instruction.operation->modifiers & kParts)
    return select_halves(*flags, instruction), kParts;
  if (key == "op_sel") return instruction.op_sel = *flags, kSelectors;
  if (key == "op_sel_hi") return instruction.op_sel_hi = *flags, kSelectors;
  if (key == "neg_lo") return instruction.neg_lo = *flags, kNegations;
  if (key == "neg_hi") return instruction.neg_hi = *flags, kNegations;
  return 0;
}

std::vector<Text> words_of(Text text) {
  std::vector<Text> words;
  while (!text.empty()) {
    const size_t skipped = text.substr(0, 6) == "hwreg(" ? text.find(')') : 0;
    const size_t end = std::min(text.find(' ', skipped), text.size());
    Text word = text.substr(0, end);
    strip(word, "", ",");
    if (!word.empty()) words.push_back(word);
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return words;
}

Instruction decode_single(Text text, const Architecture& architecture) {
  const unsigned generation = architecture.generation;
  // A load into LDS differs in its operands too, so it is an operation of its own.
  const char* const form = strip(text, "", " lds") ? " lds" : "";
  const std::vector<Text> words = words_of(text);
  const std::string mnemonic(words.at(0));
  const auto found = operations().find(canonical_name(mnemonic, generation) + form);
  if (found == operations().end()) throw Fault("unknown instruction");

  Instruction instruction;
  instruction.operation = &found->second;
  instruction.multiply_adds = vector_multiply_adds(found->first);
  instruction.preserve = keeps_other_half(mnemonic, generation);
  if (found->second.modifiers & kOpaque) return instruction;
  for (auto word = words.begin() + 1; word != words.end(); ++word) {
    if (const auto operand = parse_operand(*word))
      instruction.operands.at(instruction.operand_count++) = *operand;
    else if (!(apply_modifier(*word, instruction) & (found->second.modifiers | kLaneMove)))
      throw Fault("unknown operand or modifier " + std::string(*word));
  }
  instruction.is_plain = instruction[0].kind == Operand::kVgpr && !instruction.clamp &&
                         std::all_of(instruction.operands.begin(), instruction.operands.end(),
                                     std::mem_fn(&Operand::is_plain));
  return instruction.move ? with_lanes_moved(std::move(instruction), architecture) : instruction;
}

}  // namespace

Instruction decode(const std::string& text, const Architecture& architecture) {
  const size_t divider = text.find("::");
  if (divider == std::string::npos) return decode_single(text, architecture);
  return dual(decode_single(Text(text).substr(0, divider), architecture),
              decode_single(Text(text).substr(divider + 2), architecture));
}

}  // namespace vgpu::isa
