#include "driver/events.h"

#include <algorithm>
#include <cerrno>
#include <vector>

namespace vgpu {

int Events::create(kfd::CreateEvent& request) {
  // The id of a signal event is its slot in the runtime's page of mailboxes.
  const bool has_slot = request.type == kfd::kSignalEvent || request.type == kfd::kDebugEvent;
  std::lock_guard lock(mutex_);
  uint32_t id = has_slot ? 1 : kfd::kSignalEventLimit;
  for (auto taken = events_.find(id); taken != events_.end() && taken->first == id; ++taken) ++id;
  if (has_slot && id >= kfd::kSignalEventLimit) return ENOSPC;

  events_[id] =
      std::make_shared<Event>(Event{request.type == kfd::kSignalEvent, request.auto_reset != 0});
  request.id = request.trigger_data = request.slot = id;
  request.page_offset = has_slot ? 1ull << 63 : 0;
  return 0;
}

int Events::destroy(uint32_t id) {
  std::lock_guard lock(mutex_);
  const auto found = events_.find(id);
  if (found == events_.end()) return EINVAL;
  found->second->destroyed = true;
  events_.erase(found);
  changed_.notify_all();
  return 0;
}

int Events::set(uint32_t id) {
  std::lock_guard lock(mutex_);
  const auto found = events_.find(id);
  if (found == events_.end()) return EINVAL;
  Event& event = *found->second;
  event.is_set = !event.auto_reset || event.waiters == 0;
  ++event.age;
  if (event.waiters) changed_.notify_all();
  return 0;
}

void Events::interrupt(uint32_t id, unsigned bits) {
  // Waking more than one is harmless: the runtime then looks at its signal's value.
  for (id &= (1u << bits) - 1; id < kfd::kSignalEventLimit; id += 1u << bits) set(id);
}

int Events::reset(uint32_t id) {
  std::lock_guard lock(mutex_);
  const auto found = events_.find(id);
  if (found == events_.end()) return EINVAL;
  found->second->is_set = false;
  return 0;
}

int Events::wait(kfd::WaitEvents& request) {
  struct Watch {
    std::shared_ptr<Event> event;
    kfd::AwaitedEvent* awaited;
    uint64_t age = 0;
    bool was_set = false;

    bool has_age() const { return event->is_signal && awaited->last_age != 0; }
    bool fired() const { return was_set || event->age != age; }
  };

  std::unique_lock lock(mutex_);
  std::vector<Watch> watches;
  for (uint32_t i = 0; i < request.count; ++i) {
    const auto found = events_.find(request.events[i].id);
    if (found == events_.end()) return EINVAL;
    watches.push_back({found->second, &request.events[i]});
  }
  for (Watch& watch : watches) {
    Event& event = *watch.event;
    watch.age = watch.has_age() ? watch.awaited->last_age : event.age;
    watch.was_set = event.is_set;
    if (event.auto_reset) event.is_set = false;
    ++event.waiters;
  }

  const auto lost = [&] {
    return std::any_of(watches.begin(), watches.end(), [](auto& w) { return w.event->destroyed; });
  };
  const auto over = [&] {
    const size_t fired =
        std::count_if(watches.begin(), watches.end(), [](auto& w) { return w.fired(); });
    return lost() || (request.wait_for_all ? fired == watches.size() : fired > 0);
  };
  if (request.timeout_ms == kfd::kWaitForever)
    changed_.wait(lock, over);
  else
    changed_.wait_for(lock, std::chrono::milliseconds(request.timeout_ms), over);

  request.result = over() ? kfd::kWaitComplete : kfd::kWaitTimedOut;
  for (Watch& watch : watches) {
    --watch.event->waiters;
    if (request.result == kfd::kWaitComplete && watch.has_age())
      watch.awaited->last_age = watch.event->age;
  }
  return lost() ? EIO : 0;
}

}  // namespace vgpu
