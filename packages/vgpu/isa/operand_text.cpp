#include "isa/operand_text.h"

#include <charconv>

namespace vgpu::isa {
namespace {

std::optional<Operand> parse_constant(Text text) {
  Operand operand;
  strip(text, "lit(", ")");  // a literal that an inline constant could have been
  if (const auto integer = parse_integer(text)) {
    operand.kind = text.find('x') == Text::npos ? Operand::kInteger : Operand::kLiteral;
    operand.word = operand.wide = *integer;
    return operand;
  }
  // Not strtod, which follows the program's locale.
  double real;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), real);
  if (error != std::errc() || end != text.end()) return std::nullopt;
  operand.kind = Operand::kReal;
  operand.word = bit_cast<u32>(float(real));
  operand.wide = bit_cast<u64>(real);
  return operand;
}

std::optional<Operand> parse_register(Text text) {
  // Before gfx10, two scalar registers that no kernel uses otherwise.
  constexpr unsigned kFlatScratch = 102;
  static constexpr struct {
    Text name;
    Operand::Kind kind;
    unsigned first, count;
  } kNamed[] = {{"off", Operand::kNone, 0, 0},
                {"null", Operand::kNone, 0, 0},
                {"src_scc", Operand::kScc, 0, 0},
                {"m0", Operand::kSgpr, kM0, 1},
                {"vcc", Operand::kSgpr, kVcc, 2},
                {"vcc_lo", Operand::kSgpr, kVcc, 1},
                {"vcc_hi", Operand::kSgpr, kVcc + 1, 1},
                {"exec", Operand::kSgpr, kExec, 2},
                {"exec_lo", Operand::kSgpr, kExec, 1},
                {"exec_hi", Operand::kSgpr, kExec + 1, 1},
                {"flat_scratch_lo", Operand::kSgpr, kFlatScratch, 1},
                {"flat_scratch_hi", Operand::kSgpr, kFlatScratch + 1, 1}},
    kFiles[] = {{"v", Operand::kVgpr, 0, kVgprs},
                {"a", Operand::kVgpr, kVgprs, kVgprs},
                {"s", Operand::kSgpr, 0, kVcc},
                {"ttmp", Operand::kSgpr, kTtmp, kM0 - kTtmp}};

  Operand operand;
  // Its operation finds the register, the message or the mode in the instruction itself.
  for (const Text start : {"hwreg(", "sendmsg(", "gpr_idx("})
    if (strip(text, start, ")")) return operand;
  if (text == "src_shared_base" || text == "src_private_base") {
    operand.kind = Operand::kInteger;
    operand.wide = text == "src_shared_base" ? kLdsAperture : kScratchAperture;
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

}  // namespace

bool strip(Text& text, Text start, Text end) {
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

std::vector<unsigned> parse_list(Text text) {
  std::vector<unsigned> numbers;
  if (!strip(text, "[", "]")) return {};
  for (size_t at = 0; at <= text.size();) {
    const size_t end = std::min(text.find(',', at), text.size());
    const auto number = parse_integer(text.substr(at, end - at));
    if (!number) return {};
    numbers.push_back(*number);
    at = end + 1;
  }
  return numbers;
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

}  // namespace vgpu::isa
