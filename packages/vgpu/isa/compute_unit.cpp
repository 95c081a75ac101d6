#include "isa/compute_unit.h"

#include <algorithm>
#include <cinttypes>
#include <utility>

#include "isa/indexing.h"

namespace vgpu::isa {

Work ComputeUnit::run(u64 group) {
  start_.begin(group, waves_);
  schedule_.begin(group);
  const auto any = [&](Wave::State state) {
    return std::any_of(waves_.begin(), waves_.end(),
                       [=](const Wave& wave) { return wave.state == state; });
  };
  const u64 limit = settings().max_instructions;
  u64 executed = 0;
  while (any(Wave::kRunning) && !is_abandoned_()) {
    for (const unsigned index : schedule_.next_round()) {
      Wave& wave = waves_[index];
      if (wave.state != Wave::kRunning) continue;
      if (executed > limit)
        fail(format("a workgroup has not ended after %" PRIu64
                    " instructions (--max-instructions), and is at",
                    limit),
             fetch(wave.pc));
      executed += run_turn(wave, schedule_.next_turn());
    }
    // A barrier opens when every wave has reached it or ended.
    const bool opens = !any(Wave::kRunning) && !any(Wave::kYielded);
    for (Wave& wave : waves_)
      if (wave.state == (opens ? Wave::kAtBarrier : Wave::kYielded)) wave.state = Wave::kRunning;
  }
  Work work{executed};
  for (Wave& wave : waves_) work += std::exchange(wave.work, {});
  return work;
}

unsigned ComputeUnit::run_turn(Wave& wave, unsigned length) {
  const Instruction* current = &fetch(wave.pc);
  for (unsigned executed = 0;;) {
    executed += 1 + current->hints;
    const u64 following = wave.pc = current->address + current->size;
    // A kernel's instructions and its waves' registers do not fit in the first cache together.
    const auto* likely =
        reinterpret_cast<const char*>(__atomic_load_n(&current->following, __ATOMIC_RELAXED));
    __builtin_prefetch(likely);
    __builtin_prefetch(likely + 64);
    if (current->multiply_adds)
      wave.work.vector_multiply_adds += current->multiply_adds * __builtin_popcountll(wave.exec());
    try {
      if (__builtin_expect(wave.is_indexing, false))
        execute_indexed(wave, *current);
      else
        current->operation->execute(wave, *current);
    } catch (const std::exception& error) {
      fail(error.what(), *current);
    }
    if (wave.state != Wave::kRunning || executed >= length) return executed;

    // Other threads follow and set the same links.
    const Instruction** link = wave.pc == following ? &current->following : &current->target;
    current = __atomic_load_n(link, __ATOMIC_ACQUIRE);
    if (!current || current->address != wave.pc)
      __atomic_store_n(link, current = &fetch(wave.pc), __ATOMIC_RELEASE);
  }
}

const Instruction& ComputeUnit::fetch(u64 address) try {
  const Instruction*& known = resumed_[address / 4 % resumed_.size()];
  if (!known || known->address != address) known = &program_.at(memory_, address);
  return *known;
} catch (const Program::BadCode& fault) {
  throw Fault(fault.what() + place(fault.address));
}

void ComputeUnit::fail(const std::string& cause, const Instruction& instruction) const {
  throw Fault(cause + ": `" + instruction.text + "`" +
              place(instruction.address + instruction.hint_bytes));
}

std::string ComputeUnit::place(u64 address) const {
  return format(" (at byte %" PRId64 ")", i64(address - start_.entry()));
}

}  // namespace vgpu::isa
