#include "isa/grid.h"

#include <sched.h>

#include <algorithm>
#include <mutex>
#include <thread>

#include "isa/compute_unit.h"

namespace vgpu::isa {
namespace {

// Starting a thread pays from about this many instructions on, and most dispatches are tiny.
constexpr u64 kWorthAThread = 20000;
// HIP's host thread spins while it waits. Among more threads than cores it gets less time.
constexpr unsigned kExtraThreads = 6;

unsigned cores() {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) ? 1 : CPU_COUNT(&allowed);
}

class Grid {
 public:
  Grid(const Launch& launch, Program& program, MemoryView& memory)
      : launch_(launch), program_(program), start_(launch, memory) {}

  Work run(MemoryView& memory) {
    // Under the wrong-result fault one value is to be wrong, so only this thread spoils.
    MemoryView for_helpers = memory;
    for_helpers.spoils_next_store = false;
    std::vector<std::thread> helpers;
    bool asked = false;
    work(memory, [&](u64 executed, u64 done) {
      const u64 left = start_.group_count() - done;
      const u64 worthwhile = executed / done * left / kWorthAThread;
      if (asked || worthwhile < 2) return;
      asked = true;
      const u64 count = std::min<u64>({cores() + kExtraThreads, left, worthwhile});
      while (helpers.size() + 1 < count)
        helpers.emplace_back([this, for_helpers]() mutable { work(for_helpers, [](u64, u64) {}); });
    });
    for (std::thread& helper : helpers) helper.join();
    if (fault_) std::rethrow_exception(fault_);
    return work_;
  }

 private:
  template <class F>
  void work(MemoryView& memory, F after_each) try {
    ComputeUnit unit(start_, program_, memory, [this] { return failed_ || launch_.cancelled; });
    Work done;
    for (u64 group; (group = next_++) < start_.group_count() && !failed_ && !launch_.cancelled;)
      after_each((done += unit.run(group)).instructions, group + 1);
    const std::lock_guard lock(mutex_);
    work_ += done;
  } catch (...) {
    if (!failed_.exchange(true)) fault_ = std::current_exception();
  }

  const Launch& launch_;
  Program& program_;
  const WaveStart start_;
  std::atomic<bool> failed_{false};
  std::exception_ptr fault_;
  std::mutex mutex_;
  Work work_;
  alignas(64) std::atomic<u64> next_{0};
};

}  // namespace

Work run_grid(const Launch& launch, Program& program, MemoryView& memory) {
  return Grid(launch, program, memory).run(memory);
}

}  // namespace vgpu::isa
