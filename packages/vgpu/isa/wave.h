// The state of one wavefront, and access to its registers by operand.
#pragma once

#include <array>

#include "driver/events.h"
#include "driver/memory.h"
#include "driver/stop.h"
#include "isa/architecture.h"
#include "isa/instruction.h"
#include "isa/lane_loops.h"
#include "isa/work.h"

namespace vgpu::isa {

struct Wave {
  enum State { kRunning, kYielded, kAtBarrier, kEnded };

  Wave(const Architecture& architecture, unsigned lanes, MemoryView& memory, Events& events,
       std::vector<u8>& lds, u32 private_bytes);

  const Architecture& architecture;
  const unsigned lanes;
  const u64 all_lanes;
  MemoryView& memory;
  Events& events;
  std::vector<u8>& lds;
  const u32 private_bytes;
  std::vector<u8> scratch;  // each lane's private bytes in turn
  // The float mode's denormal bits: 1 keeps them in inputs, 2 in results. Halves follow doubles.
  unsigned denormals32 = 0, denormals64 = 0;

  State state = kRunning;
  u64 pc = 0;  // of the next instruction
  bool scc = false;
  bool is_indexing = false;             // see indexing.h
  std::array<u32, kSgprs + 1> sgprs{};  // with one more, so that any of them can begin a pair
  Work work;                            // but for the instructions, which its turns count

  u32* vgpr(unsigned index) const { return reinterpret_cast<u32*>(vgprs_.get()) + index * lanes; }
  // The same, for the index-th register of an operand that must be a VGPR.
  u32* vgpr(const Operand& operand, unsigned index = 0) const {
    if (operand.kind != Operand::kVgpr || index >= operand.count) refuse("vector register");
    return vgpr(operand.first + index);
  }

  // Masks have one bit for each lane.
  u64 mask_at(unsigned sgpr) const {
    return lanes == 64 ? sgprs[sgpr] | u64{sgprs[sgpr + 1]} << 32 : sgprs[sgpr];
  }
  u64 exec() const { return mask_at(kExec); }
  LanesOf active() const { return {exec()}; }
  u64 read_mask(const Operand& operand) const {
    // The disassembler names one register even where the wave needs two.
    return operand.kind == Operand::kSgpr ? mask_at(operand.first)
                                          : read_scalar<u64>(operand) & all_lanes;
  }
  void write_mask(const Operand& operand, u64 mask) {
    lanes == 64 ? write_scalar(operand, mask) : write_scalar(operand, u32(mask));
  }

  // An integer, with no regard to modifiers.
  template <class T>
  T read_scalar(const Operand& operand) const {
    if (operand.kind == Operand::kSgpr)
      return sgprs[operand.first] | (sizeof(T) == 8 ? u64{sgprs[operand.first + 1]} << 32 : 0);
    if (sizeof(T) < 8 && operand.kind >= Operand::kInteger) return operand.word;
    return scalar_bits<T>(operand);
  }

  template <class T>
  void write_scalar(const Operand& operand, T value) {
    if (operand.kind == Operand::kNone) return;
    if (operand.kind != Operand::kSgpr) refuse("scalar register");
    sgprs[operand.first] = Bits<T>(value);
    if (sizeof(T) == 8) sgprs[operand.first + 1] = u64(value) >> 32;
  }

  // The 32 lanes of a plain operand: the register itself, or `filled` with a scalar.
  const u32* view(const Operand& operand, u32* filled) const {
    if (operand.kind == Operand::kVgpr) return vgpr(operand.first);
    const u32 value = read_scalar<u32>(operand);
    each_lane(kBlock, [&](size_t lane) { filled[lane] = value; });
    return filled;
  }

  // Every lane's value, after the operand's modifiers.
  template <class T>
  Lanes<Held<T>> read(const Operand& operand) const;

  // Writes the active lanes, after applying the instruction's modifiers to the values. A scalar
  // register gets the first lane's.
  template <class T>
  void write(const Instruction& instruction, const Operand& target, Lanes<Held<T>>& values);
  template <class T>
  void write(const Instruction& instruction, Lanes<T>& values) {
    write<T>(instruction, instruction[0], values);
  }

  // Sets the `changed` bits of a register's active lanes.
  void merge(u32* words, const Lanes<u32>& bits, u32 changed = ~0u) const;

 private:
  [[noreturn]] static void refuse(const char* expected);
  template <class T>
  Bits<T> scalar_bits(const Operand& operand) const;
  template <class T>
  Lanes<Held<T>> read_modified(const Operand& operand) const;
  template <class T>
  void write_modified(const Instruction& instruction, const Operand& target,
                      Lanes<Held<T>>& values);

  std::unique_ptr<Lanes<u32>[]> vgprs_;
};

constexpr Operand sgpr_pair(unsigned first) {
  Operand operand;
  operand.kind = Operand::kSgpr;
  operand.first = first;
  operand.count = 2;
  return operand;
}

// For an instruction that writes other lanes than those of EXEC.
class WithLanes {
 public:
  WithLanes(Wave& wave, u64 mask) : wave_(wave), exec_(wave.exec()) {
    wave.write_mask(sgpr_pair(kExec), mask);
  }
  ~WithLanes() { wave_.write_mask(sgpr_pair(kExec), exec_); }

 private:
  Wave& wave_;
  const u64 exec_;
};

}  // namespace vgpu::isa
