// A decoded instruction, and the table that gives each mnemonic its meaning.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

namespace vgpu::isa {

struct Instruction;
struct Wave;

// Special registers are numbered among the scalar ones.
constexpr unsigned kVcc = 106, kTtmp = 108, kM0 = 124, kExec = 126, kSgprs = 128;
// Accumulation registers are numbered after the vector ones.
constexpr unsigned kVgprs = 256;
// After those come registers that no instruction names, for the values that DPP has moved.
constexpr unsigned kSpareVgprs = 2;
constexpr unsigned kMaxOperands = 5;

// Part of a 32-bit register, as SDWA, op_sel and the .l and .h suffixes choose it.
struct Part {
  uint8_t shift = 0, width = 32;
};

constexpr Part kLowHalf{0, 16}, kHighHalf{16, 16};

struct Operand {
  enum Kind : uint8_t {
    kNone,  // "off" and "null": reads as zero, and drops writes
    kSgpr,
    kVgpr,
    kScc,
    kInteger,  // an inline constant, which has the width of its use
    kReal,     // likewise
    kLiteral,  // 32 bits from the instruction stream
  };
  Kind kind = kNone;
  bool negate = false, absolute = false, sign_extend = false;
  Part part;
  uint16_t first = 0, count = 0;  // registers
  uint32_t word = 0;              // a constant's bits, as a 32-bit operand
  uint64_t wide = 0;              // and as a 64-bit one

  bool is_plain() const { return !negate && !absolute && part.width == 32; }
};

// Where DPP takes each lane's first source from.
struct LaneMove {
  static constexpr uint8_t kNoLane = 0xff;
  std::array<uint8_t, 64> sources;
  unsigned rows = 15, banks = 15;  // those that are written
  bool reads_zero = false;         // from a lane that is absent; otherwise nothing is written
  bool reads_inactive = false;
};

// What may follow the operands. An operation lists those that it honours, and the decoder
// refuses the others.
enum Modifier : unsigned {
  kOffsets = 1 << 0,
  kCachePolicy = 1 << 1,
  kOffen = 1 << 2,
  kClamp = 1 << 3,
  kScale = 1 << 4,
  kParts = 1 << 5,
  kOpaque = 1 << 6,     // the operands are not registers or numbers: leave them as text
  kSelectors = 1 << 7,  // op_sel and op_sel_hi, which the operation reads itself
  kNegations = 1 << 8,  // neg_lo and neg_hi
  kLaneMove = 1 << 9,   // DPP's, which the decoder itself honours
};

struct Operation {
  std::function<void(Wave&, const Instruction&)> execute;  // empty for a hint
  unsigned modifiers = 0;
  unsigned first_source = 1;  // the operands before it are written
  bool sets_exec = false;
};

// What every execution reads comes first, to share cache lines.
struct alignas(64) Instruction {
  const Operation* operation = nullptr;
  // These take in the hints before it, which are passed over together.
  uint64_t address = 0;
  uint16_t size = 0, hint_bytes = 0, hints = 0;
  uint8_t operand_count = 0, multiply_adds = 0;  // the latter for each active lane
  bool is_plain = false;  // its result is a vector register, and nothing has a modifier
  // The instructions that came next so far: the following one, and a branch's target.
  mutable const Instruction *following = nullptr, *target = nullptr;

  std::array<Operand, kMaxOperands> operands;
  int32_t offset = 0, offset0 = 0, offset1 = 0;
  bool offen = false, clamp = false;
  bool returns = false;  // an atomic's old value
  bool preserve = true;  // what writing part of a register does to the rest: keep or zero it
  float scale = 1;
  // One bit for each source. What a missing op_sel_hi means depends on the operation.
  unsigned op_sel = 0, neg_lo = 0, neg_hi = 0;
  std::optional<unsigned> op_sel_hi;

  int16_t immediate =
      0;  // the low half of the first word: SOPP's and SOPK's constant, or DS's offset
  std::string text;
  std::vector<Instruction> inner;  // the halves of a dual-issue instruction, or what DPP feeds
  std::optional<LaneMove> move;

  const Operand& operator[](unsigned index) const { return operands[index]; }
};

// Keyed by gfx11's mnemonics, without _e32, _e64, _sdwa and _dpp. The decoder renames the others.
using Table = std::unordered_map<std::string, Operation>;

void add_control(Table& table);
void add_scalar(Table& table);
void add_vector_integer(Table& table);
void add_vector_float(Table& table);
void add_division(Table& table);
void add_packed(Table& table);
void add_mixed(Table& table);
void add_float8(Table& table);
void add_mfma(Table& table);
void add_wmma(Table& table);
void add_compare(Table& table);
void add_lanes(Table& table);
void add_indexing(Table& table);
void add_memory(Table& table);
void add_lds(Table& table);
void add_scratch(Table& table);

}  // namespace vgpu::isa
