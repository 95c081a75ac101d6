// KFD events: how a host thread sleeps until the GPU completes a signal.
#pragma once

#include <condition_variable>
#include <map>
#include <memory>
#include <mutex>

#include "driver/kfd_abi.h"

namespace vgpu {

// Every method returns 0 or an errno.
class Events {
 public:
  int create(kfd::CreateEvent& request);
  int destroy(uint32_t id);
  int set(uint32_t id);
  // From a wave, which can send only the low bits of an id.
  void interrupt(uint32_t id, unsigned bits);
  int reset(uint32_t id);
  int wait(kfd::WaitEvents& request);

 private:
  struct Event {
    bool is_signal, auto_reset;
    bool is_set = false, destroyed = false;
    uint64_t age = 1;  // rises with each set(), so that a waiter can tell it missed one
    unsigned waiters = 0;
  };

  std::mutex mutex_;
  std::condition_variable changed_;
  std::map<uint32_t, std::shared_ptr<Event>> events_;
};

}  // namespace vgpu
