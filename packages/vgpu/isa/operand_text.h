// Operands and numbers, as the disassembler writes them.
#pragma once

#include <optional>
#include <string_view>

#include "isa/wave.h"

namespace vgpu::isa {

using Text = std::string_view;

// Removes `start` and `end` if the text has both.
bool strip(Text& text, Text start, Text end = "");

std::optional<i64> parse_integer(Text text);

// "[1,0,3]". Empty if the text is no such list.
std::vector<unsigned> parse_list(Text text);

std::optional<Operand> parse_operand(Text text);

}  // namespace vgpu::isa
