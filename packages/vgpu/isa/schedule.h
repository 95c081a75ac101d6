// The order in which a workgroup's waves take turns, and the length of a turn: --wave-order.
#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

#include "driver/settings.h"

namespace vgpu::isa {

class Schedule {
 public:
  explicit Schedule(size_t waves) : turns_(waves) {}

  // The seed and the workgroup decide everything, so it does not matter which thread runs it.
  void begin(uint64_t group) {
    state_ = settings().wave_seed;
    state_ = random() ^ group;
    std::iota(turns_.begin(), turns_.end(), 0);
    if (order_ == WaveOrder::kReverse) std::reverse(turns_.begin(), turns_.end());
  }

  // Every wave's index, once.
  const std::vector<unsigned>& next_round() {
    if (order_ == WaveOrder::kSeeded)
      for (size_t left = turns_.size(); left > 1; --left)
        std::swap(turns_[left - 1], turns_[random() % left]);
    return turns_;
  }

  // In instructions. Some races need a wave to be interrupted, and others need it to get far
  // ahead, so each order of magnitude is as likely as any other.
  unsigned next_turn() {
    if (order_ != WaveOrder::kSeeded) return kLongestTurn;
    const unsigned most = kLongestTurn >> random() % 15;
    return 1 + random() % most;
  }

 private:
  // A wave that waits for another in a loop must let it run.
  static constexpr unsigned kLongestTurn = 1 << 16;

  // SplitMix64, which costs nothing to seed.
  uint64_t random() {
    uint64_t bits = state_ += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
  }

  const WaveOrder order_ = settings().wave_order;
  std::vector<unsigned> turns_;
  uint64_t state_ = 0;
};

}  // namespace vgpu::isa
