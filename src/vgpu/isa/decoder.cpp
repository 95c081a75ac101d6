#include "isa/decoder.h"

#include <algorithm>
#include <charconv>
#include <optional>
#include <string_view>

#include "isa/mnemonics.h"
#include "isa/wave.h"

namespace vgpu::isa {
namespace {

using Text = std::string_view;

const Table& operations() {
  static const Table* const table = [] {
    auto* all = new Table;
    for (const auto add :
         {add_control, add_scalar, add_vector_integer, add_vector_float, add_packed, add_mixed,
          add_matrix, add_compare, add_lanes, add_memory, add_lds})
      add(*all);
    return all;
  }();
  return *table;
}

// Removes `start` and `end` if the text has both.
bool strip(Text& text, Text start, Text end = "") {
  if (text.size() < start.size() + end.size() || text.substr(0, start.size()) != start ||
      text.substr(text.size() - end.size()) != end)
    return false;
  text = text.substr(start.size(), text.size() - start.size() - end.size());
  return true;
}

std::optional<i64> parse_integer(Text text) {
  const bool negative = strip(text, "-");
  const int base = strip(text, "0x") ? 16 : 10;
  u64 value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value, base);
  if (error != std::errc() || end != text.end()) return std::nullopt;
  return negative ? -value : value;
}

std::optional<Operand> parse_constant(Text text) {
  Operand operand;
  if (const auto integer = parse_integer(text)) {
    operand.kind = text.find('x') == Text::npos ? Operand::kInteger : Operand::kLiteral;
    operand.integer = *integer;
    return operand;
  }
  // Not strtod, which follows the program's locale.
  const auto [end, error] = std::from_chars(text.begin(), text.end(), operand.real);
  if (error != std::errc() || end != text.end()) return std::nullopt;
  operand.kind = Operand::kReal;
  return operand;
}

std::optional<Operand> parse_register(Text text) {
  static constexpr struct {
    Text name;
    Operand::Kind kind;
    unsigned first, count;
  } kNamed[] = {{"off", Operand::kNone, 0, 0},           {"null", Operand::kNone, 0, 0},
                {"src_scc", Operand::kScc, 0, 0},        {"m0", Operand::kSgpr, kM0, 1},
                {"vcc", Operand::kSgpr, kVcc, 2},        {"vcc_lo", Operand::kSgpr, kVcc, 1},
                {"vcc_hi", Operand::kSgpr, kVcc + 1, 1}, {"exec", Operand::kSgpr, kExec, 2},
                {"exec_lo", Operand::kSgpr, kExec, 1},   {"exec_hi", Operand::kSgpr, kExec + 1, 1}},
    kFiles[] = {{"v", Operand::kVgpr, 0, kVgprs},
                {"a", Operand::kVgpr, kVgprs, kVgprs},
                {"s", Operand::kSgpr, 0, kVcc},
                {"ttmp", Operand::kSgpr, kTtmp, kM0 - kTtmp}};

  Operand operand;
  // Its operation finds the register's number and bits in the instruction's constant.
  if (strip(text, "hwreg(", ")")) return operand;
  if (text == "src_shared_base") {
    operand.kind = Operand::kInteger;
    operand.integer = kLdsAperture;
    return operand;
  }
  for (const auto& named : kNamed) {
    if (text != named.name) continue;
    operand.kind = named.kind;
    operand.first = named.first;
    operand.count = named.count;
    return operand;
  }
  for (const auto& file : kFiles) {
    if (!strip(text, file.name)) continue;
    if (strip(text, "", ".l")) operand.part = kLowHalf;
    if (strip(text, "", ".h")) operand.part = kHighHalf;
    const size_t colon = strip(text, "[", "]") ? text.find(':') : Text::npos;
    const auto first = parse_integer(text.substr(0, colon));
    const auto last = colon == Text::npos ? first : parse_integer(text.substr(colon + 1));
    if (!first || !last || *first < 0 || *last < *first || *last >= file.count) break;
    operand.kind = file.kind;
    operand.first = file.first + *first;
    operand.count = *last - *first + 1;
    return operand;
  }
  return std::nullopt;
}

std::optional<Operand> parse_operand(Text text) {
  if (const auto constant = parse_constant(text)) return constant;
  const bool sign_extend = strip(text, "sext(", ")");
  const bool negate = strip(text, "-") || strip(text, "neg(", ")");
  const bool absolute = strip(text, "|", "|");
  auto operand = parse_constant(text);
  if (!operand) operand = parse_register(text);
  if (operand) {
    operand->sign_extend = sign_extend;
    operand->negate = negate;
    operand->absolute = absolute;
  }
  return operand;
}

bool select_part(Text name, Instruction& instruction, unsigned index) {
  if (index >= instruction.operands.size()) return false;
  if (name == "DWORD") return true;
  const u8 width = strip(name, "BYTE_") ? 8 : strip(name, "WORD_") ? 16 : 0;
  const auto position = parse_integer(name);
  if (!width || !position) return false;
  instruction.operands[index].part = {u8(*position * width), width};
  return true;
}

// "[1,0,0]" is 1.
std::optional<unsigned> parse_flags(Text text) {
  if (!strip(text, "[", "]") || text.find_first_not_of("01,") != Text::npos) return std::nullopt;
  unsigned flags = 0;
  for (size_t at = 0; at < text.size(); at += 2) flags |= (text[at] == '1') << at / 2;
  return flags;
}

// op_sel:[a,b,d] picks the high halves of the sources, and after them of the result.
void select_halves(unsigned flags, Instruction& instruction) {
  for (const unsigned position : LanesOf{flags}) {
    const size_t index = instruction.operation->first_source + position;
    instruction.operands.at(index < instruction.operands.size() ? index : 0).part = kHighHalf;
  }
}

// The kind of modifier that it was, or 0.
unsigned apply_modifier(Text text, Instruction& instruction) {
  const size_t colon = text.find(':');
  const Text key = text.substr(0, colon), value = colon == Text::npos ? "" : text.substr(colon + 1);
  const unsigned sources = instruction.operation->first_source;
  const auto number = parse_integer(value);

  if (key == "offset" && number) return instruction.offset = *number, kOffsets;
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

Instruction decode_single(Text text, unsigned generation) {
  const std::vector<Text> words = words_of(text);
  const std::string mnemonic(words.at(0));
  const auto found = operations().find(canonical_name(mnemonic, generation));
  if (found == operations().end()) throw Fault("unknown instruction");

  Instruction instruction;
  instruction.operation = &found->second;
  instruction.preserve = keeps_other_half(mnemonic, generation);
  if (found->second.modifiers & kOpaque) return instruction;
  for (auto word = words.begin() + 1; word != words.end(); ++word) {
    if (const auto operand = parse_operand(*word))
      instruction.operands.push_back(*operand);
    else if (!(apply_modifier(*word, instruction) & found->second.modifiers))
      throw Fault("unknown operand or modifier " + std::string(*word));
  }
  return instruction;
}

// Both halves read their sources before either writes.
void execute_dual(Wave& wave, const Instruction& instruction) {
  const Instruction &x = instruction.halves[0], &y = instruction.halves[1];
  u32* const result = wave.vgpr(x[0]);
  Lanes<u32> held;
  std::copy_n(result, wave.lanes, held.begin());
  x.operation->execute(wave, x);
  std::swap_ranges(result, result + wave.lanes, held.begin());
  y.operation->execute(wave, y);
  std::copy_n(held.begin(), wave.lanes, result);
}

}  // namespace

Instruction decode(const std::string& text, unsigned generation) {
  const size_t divider = text.find("::");
  if (divider == std::string::npos) return decode_single(text, generation);
  static const Operation* const dual = new Operation{execute_dual};
  Instruction instruction;
  instruction.operation = dual;
  instruction.halves = {decode_single(Text(text).substr(0, divider), generation),
                        decode_single(Text(text).substr(divider + 2), generation)};
  return instruction;
}

}  // namespace vgpu::isa
