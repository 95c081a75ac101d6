#include "driver/queue.h"

#include <signal.h>
#include <unistd.h>

#include <algorithm>
#include <cfenv>

#include "driver/clock.h"
#include "driver/stop.h"

namespace vgpu {
namespace {

template <class T>
T load(const T* shared) {
  return __atomic_load_n(shared, __ATOMIC_ACQUIRE);
}

hsa::PacketType type_of(const hsa::Packet& packet) {
  return hsa::PacketType(load(&packet.header) & 0xff);
}

// For gfx8 the runtime fills the whole slot with PM4 commands, of which the first is padding.
bool is_bare_pm4(const hsa::Packet& packet) {
  constexpr uint32_t kCount = 0x3fff0000, kPadding = 0xc0001000;
  uint32_t first;
  memcpy(&first, packet.body, sizeof first);
  return (first & ~kCount) == kPadding;
}

bool is_open(const hsa::Barrier& barrier, bool needs_all) {
  unsigned given = 0, reached = 0;
  for (const hsa::Signal* signal : barrier.dependencies) {
    given += signal != nullptr;
    reached += signal && load(&signal->value) == 0;
  }
  return reached == given || (!needs_all && reached > 0);
}

bool is_open(const hsa::BarrierValue& barrier) {
  if (!barrier.signal) return true;
  const int64_t value = load(&barrier.signal->value) & barrier.mask;
  switch (barrier.condition) {
    case hsa::kEqual:
      return value == barrier.value;
    case hsa::kNotEqual:
      return value != barrier.value;
    case hsa::kLess:
      return value < barrier.value;
    case hsa::kGreaterOrEqual:
      return value >= barrier.value;
  }
  throw Fault(format("a barrier packet has the unknown condition %u", barrier.condition));
}

// For gfx8 the runtime names twice the ring's size, and expects the second half to mirror the
// first.
uint64_t slots_of(const Device& device, const kfd::CreateQueue& request) {
  const uint64_t slots = request.ring_bytes / sizeof(hsa::Packet);
  return device.generation() == 8 ? (slots + 1) / 2 : slots;
}

}  // namespace

Queue::Queue(const Device& device, bool xnack, const kfd::CreateQueue& request,
             const Memory& memory, Events& events)
    : ring_(reinterpret_cast<hsa::Packet*>(request.ring)),
      slots_(slots_of(device, request)),
      read_index_(reinterpret_cast<uint64_t*>(request.read_index)),
      write_index_(reinterpret_cast<uint64_t*>(request.write_index)),
      events_(events),
      dispatcher_(device, xnack, memory, events, request.read_index - hsa::kReadIndexOffset,
                  closing_),
      thread_([this] { serve(); }) {}

Queue::~Queue() {
  closing_ = true;
  thread_.join();
}

// A doorbell is a plain store to memory, which wakes nobody.
template <class Condition>
void Queue::poll_until(Condition condition) const {
  for (unsigned pause_us = 20; !closing_ && !condition();
       pause_us = std::min(pause_us + pause_us / 4, 2000u))
    usleep(pause_us);
}

void Queue::serve() try {
  // The program's signal handlers and floating-point mode are not the GPU's.
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, nullptr);
  std::fesetenv(FE_DFL_ENV);

  for (uint64_t index = load(read_index_);; ++index) {
    hsa::Packet& packet = ring_[index % slots_];
    poll_until([&] { return index < load(write_index_) && type_of(packet) != hsa::kInvalid; });
    const uint64_t start_ticks = gpu_ticks();
    if (!closing_) process(packet, index);
    if (closing_) return;

    hsa::Signal* completion = is_bare_pm4(packet) ? nullptr : packet.completion;
    __atomic_store_n(&packet.header, hsa::kInvalid, __ATOMIC_RELEASE);
    __atomic_store_n(read_index_, index + 1, __ATOMIC_RELEASE);
    if (completion) complete(*completion, start_ticks);
  }
} catch (const std::exception& error) {
  stop(error.what());
}

void Queue::process(const hsa::Packet& packet, uint64_t index) {
  switch (const hsa::PacketType type = type_of(packet)) {
    case hsa::kDispatch:
      if (!dispatcher_.run(packet.dispatch, index)) poll_until([] { return false; });
      return;
    case hsa::kBarrierAnd:
    case hsa::kBarrierOr:
      return poll_until([&] { return is_open(packet.barrier, type == hsa::kBarrierAnd); });
    case hsa::kVendor:
      return is_bare_pm4(packet) ? Dispatcher::forget_code() : process_vendor(packet.vendor);
    default:
      throw Fault(format("a queue holds a packet of the unknown type %u", type));
  }
}

void Queue::process_vendor(const hsa::BarrierValue& packet) {
  switch (packet.format) {
    case hsa::kPm4:
      // The runtime sends these to flush the instruction cache once it has loaded code.
      return Dispatcher::forget_code();
    case hsa::kBarrierValue:
      return poll_until([&] { return is_open(packet); });
  }
  throw Fault(format("a queue holds a vendor packet of the unknown format %u", packet.format));
}

void Queue::complete(hsa::Signal& signal, uint64_t start_ticks) {
  signal.start_ticks = start_ticks;
  signal.end_ticks = gpu_ticks();
  // The host may free the signal as soon as its value changes.
  const bool interrupts = signal.mailbox != nullptr;
  const uint32_t event = signal.event_id;
  __atomic_fetch_sub(&signal.value, 1, __ATOMIC_SEQ_CST);
  if (interrupts) events_.set(event);
}

}  // namespace vgpu
