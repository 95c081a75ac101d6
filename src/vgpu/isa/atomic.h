// Read-modify-write instructions, for any way of addressing.
#pragma once

#include "isa/wave.h"

namespace vgpu::isa {

struct Atomic {
  const char *name, *type;  // gfx11's name ends in the type and the width
  const char* old_name;     // ends in _x2 for 64 bits
  bool compares = false;    // its data is a new value, and then the one that it expects
  bool is_signed = false;
  u64 (*update)(u64 old, u64 data);
};

inline constexpr Atomic kAtomics[] = {
    {"swap", "b", "swap", false, false, [](u64, u64 b) { return b; }},
    {"cmpswap", "b", "cmpswap", true, false, [](u64, u64 b) { return b; }},
    {"add", "u", "add", false, false, [](u64 a, u64 b) { return a + b; }},
    {"sub", "u", "sub", false, false, [](u64 a, u64 b) { return a - b; }},
    {"and", "b", "and", false, false, [](u64 a, u64 b) { return a & b; }},
    {"or", "b", "or", false, false, [](u64 a, u64 b) { return a | b; }},
    {"xor", "b", "xor", false, false, [](u64 a, u64 b) { return a ^ b; }},
    {"min", "u", "umin", false, false, [](u64 a, u64 b) { return a < b ? a : b; }},
    {"max", "u", "umax", false, false, [](u64 a, u64 b) { return a > b ? a : b; }},
    {"min", "i", "smin", false, true, [](u64 a, u64 b) { return i64(a) < i64(b) ? a : b; }},
    {"max", "i", "smax", false, true, [](u64 a, u64 b) { return i64(a) > i64(b) ? a : b; }},
};

// Lane by lane. Other queues and the host run meanwhile, so each update is atomic here too.
template <class T, class Space>
void modify(Wave& wave, const Instruction& i, Space& space, const Atomic& atomic, Operand data) {
  const auto values = wave.read<T>(data);
  data.first += atomic.compares ? sizeof(T) / 4 : 0;
  const auto expected = wave.read<T>(data);
  const auto widened = [&](T value) {
    return atomic.is_signed ? u64(std::make_signed_t<T>(value)) : value;
  };
  Lanes<T> found{};
  for (const unsigned lane : wave.active()) {
    T* const word = reinterpret_cast<T*>(space.at(lane, 0, sizeof(T)));
    if (!word) continue;
    if (reinterpret_cast<uintptr_t>(word) % sizeof(T)) throw Fault("the address is not aligned");
    T& old = found[lane] = __atomic_load_n(word, __ATOMIC_SEQ_CST);
    while ((!atomic.compares || old == expected[lane]) &&
           !__atomic_compare_exchange_n(word, &old,
                                        atomic.update(widened(old), widened(values[lane])), false,
                                        __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST)) {
    }
  }
  if (i.returns) wave.write(i, found);
}

}  // namespace vgpu::isa
