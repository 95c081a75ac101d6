// The state of one wavefront, and access to its registers by operand.
#pragma once

#include <array>

#include "driver/memory.h"
#include "driver/stop.h"
#include "isa/architecture.h"
#include "isa/instruction.h"
#include "isa/numbers.h"

namespace vgpu::isa {

constexpr unsigned kMaxLanes = 64;

template <class T>
using Lanes = std::array<T, kMaxLanes>;

// The set bits of a mask, for range-based loops.
struct LanesOf {
  u64 mask;

  LanesOf begin() const { return *this; }
  LanesOf end() const { return {0}; }
  unsigned operator*() const { return __builtin_ctzll(mask); }
  void operator++() { mask &= mask - 1; }
  bool operator!=(LanesOf other) const { return mask != other.mask; }
};

struct Wave {
  enum State { kRunning, kYielded, kAtBarrier, kEnded };

  const Architecture& architecture;
  unsigned lanes;
  MemoryView& memory;
  std::vector<u8>& lds;
  // The float mode's denormal bits: 1 keeps them in inputs, 2 in results. Halves follow doubles.
  unsigned denormals32 = 0, denormals64 = 0;

  State state = kRunning;
  u64 pc = 0;  // of the next instruction
  bool scc = false;
  std::array<u32, kSgprs> sgprs{};
  std::vector<u32> vgprs =
      std::vector<u32>(((architecture.has_accumulators ? 2 : 1) * kVgprs + 1) * lanes);

  u32* vgpr(unsigned index) { return &vgprs[index * lanes]; }
  const u32* vgpr(unsigned index) const { return &vgprs[index * lanes]; }
  // The same, for the index-th register of an operand that must be a VGPR.
  u32* vgpr(const Operand& operand, unsigned index = 0);

  u64 mask_at(unsigned sgpr) const {
    return sgprs[sgpr] | (lanes == 64 ? u64{sgprs.at(sgpr + 1)} << 32 : 0);
  }
  u64 exec() const { return mask_at(kExec); }
  LanesOf active() const { return {exec()}; }

  // One bit for each lane.
  u64 read_mask(const Operand& operand) const;
  void write_mask(const Operand& operand, u64 mask);

  template <class T>
  T read_scalar(const Operand& operand) const;
  template <class T>
  void write_scalar(const Operand& operand, T value);

  // Every lane's value, after the operand's modifiers.
  template <class T>
  Lanes<T> read(const Operand& operand) const;
  // Writes the active lanes of the first operand, after applying the instruction's
  // modifiers to the values. A scalar register gets the first lane's.
  template <class T>
  void write(const Instruction& instruction, Lanes<T>& values) {
    write(instruction, instruction[0], values);
  }
  template <class T>
  void write(const Instruction& instruction, const Operand& target, Lanes<T>& values);
};

constexpr Operand sgpr_pair(unsigned first) {
  Operand operand;
  operand.kind = Operand::kSgpr;
  operand.first = first;
  operand.count = 2;
  return operand;
}

}  // namespace vgpu::isa
