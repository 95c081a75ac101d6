// An AQL queue: a thread that takes packets off the runtime's ring, in order.
#pragma once

#include <atomic>
#include <thread>

#include "driver/dispatcher.h"
#include "driver/events.h"
#include "driver/hsa_abi.h"

namespace vgpu {

class Queue {
 public:
  Queue(const Device& device, bool xnack, const kfd::CreateQueue& request, const Memory& memory,
        Events& events);
  ~Queue();

 private:
  void serve();
  void process(const hsa::Packet& packet, uint64_t index);
  void process_vendor(const hsa::BarrierValue& packet);
  void complete(hsa::Signal& signal, uint64_t start_ticks);
  template <class Condition>
  void poll_until(Condition condition) const;

  hsa::Packet* const ring_;
  const uint64_t slots_;
  uint64_t* const read_index_;
  const uint64_t* const write_index_;
  Events& events_;
  std::atomic<bool> closing_{false};
  Dispatcher dispatcher_;
  std::thread thread_;
};

}  // namespace vgpu
