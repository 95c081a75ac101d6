// Runs one workgroup at a time: each of its waves in turn, from barrier to barrier.
#pragma once

#include "isa/schedule.h"
#include "isa/wave_start.h"

namespace vgpu::isa {

class ComputeUnit {
 public:
  ComputeUnit(const WaveStart& start, Program& program, MemoryView& memory,
              std::function<bool()> is_abandoned)
      : start_(start),
        program_(program),
        memory_(memory),
        is_abandoned_(std::move(is_abandoned)),
        waves_(start.make_waves(memory, lds_)),
        schedule_(waves_.size()) {}

  Work run(u64 group);

 private:
  unsigned run_turn(Wave& wave, unsigned length);
  const Instruction& fetch(u64 address);
  [[noreturn]] void fail(const std::string& cause, const Instruction& instruction) const;
  std::string place(u64 address) const;

  const WaveStart& start_;
  Program& program_;
  MemoryView& memory_;
  const std::function<bool()> is_abandoned_;
  std::vector<u8> lds_;
  std::vector<Wave> waves_;
  Schedule schedule_;
  // Where waves have resumed, so that the program's lock is seldom needed.
  std::array<const Instruction*, 256> resumed_{};
};

}  // namespace vgpu::isa
