#include "isa/atomic.h"

#include "isa/reals.h"

namespace vgpu::isa {
namespace {

template <class T, class F>
void add(std::vector<Atomic>& all, const char* name, std::string old_name, char kind, F update) {
  if (sizeof(T) == 8 && kind != 'f') old_name += "_x2";
  all.push_back({name, format("%c%zu", kind, 8 * sizeof(T)), old_name, sizeof(T),
                 name == std::string("cmpswap"), [=](u64 old, u64 data) -> u64 {
                   const T result = update(bit_cast<T>(Bits<T>(old)), bit_cast<T>(Bits<T>(data)));
                   return bit_cast<Bits<T>>(result);
                 }});
}

template <class T, class Real>
void add_width(std::vector<Atomic>& all) {
  using Signed = std::make_signed_t<T>;
  const auto second = [](T, T b) { return b; };
  const auto least = [](auto a, auto b) { return std::min(a, b); };
  const auto most = [](auto a, auto b) { return std::max(a, b); };
  add<T>(all, "swap", "swap", 'b', second);
  add<T>(all, "cmpswap", "cmpswap", 'b', second);
  add<T>(all, "and", "and", 'b', std::bit_and<T>());
  add<T>(all, "or", "or", 'b', std::bit_or<T>());
  add<T>(all, "xor", "xor", 'b', std::bit_xor<T>());
  add<T>(all, "add", "add", 'u', std::plus<T>());
  add<T>(all, "sub", "sub", 'u', std::minus<T>());
  add<T>(all, "inc", "inc", 'u', [](T a, T limit) { return a >= limit ? 0 : a + 1; });
  add<T>(all, "dec", "dec", 'u', [](T a, T limit) { return a == 0 || a > limit ? limit : a - 1; });
  add<T>(all, "min", "umin", 'u', least);
  add<T>(all, "max", "umax", 'u', most);
  add<Signed>(all, "min", "smin", 'i', least);
  add<Signed>(all, "max", "smax", 'i', most);
  const std::string wide = sizeof(T) == 8 ? "_x2" : "";
  add<Real>(all, "add", "fadd" + wide, 'f', std::plus<Real>());
  add<Real>(all, "min", "fmin" + wide, 'f', minimum<Real>);
  add<Real>(all, "max", "fmax" + wide, 'f', maximum<Real>);
}

template <class T>
u64 add_pairs(u64 a, u64 b) {
  const auto sum = [=](unsigned shift) {
    return u32{rounded<T>(widened<T>(a >> shift) + widened<T>(b >> shift))} << shift;
  };
  return sum(0) | sum(16);
}

// Other workgroups, other queues and the host run meanwhile, so each update is atomic here too.
template <class T>
void modify_words(Wave& wave, const Instruction& i, const Atomic& atomic, const Places& places,
                  const Operand& data, const Operand& expected, const Operand* result) {
  const auto values = wave.read<T>(data), wanted = wave.read<T>(atomic.compares ? expected : data);
  Lanes<T> found{};
  for (const unsigned lane : wave.active()) {
    T* const word = reinterpret_cast<T*>(places[lane]);
    if (!word) continue;
    if (reinterpret_cast<uintptr_t>(word) % sizeof(T)) throw Fault("the address is not aligned");
    T& old = found[lane] = __atomic_load_n(word, __ATOMIC_SEQ_CST);
    while ((!atomic.compares || old == wanted[lane]) &&
           !__atomic_compare_exchange_n(word, &old, atomic.update(old, values[lane]), false,
                                        __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST)) {
    }
  }
  if (result) wave.write<T>(i, *result, found);
}

}  // namespace

const std::vector<Atomic>& atomics() {
  static const auto* const table = [] {
    auto* all =
        new std::vector<Atomic>{{"pk_add", "f16", "pk_add_f16", 4, false, add_pairs<Half>},
                                {"pk_add", "bf16", "pk_add_bf16", 4, false, add_pairs<BFloat>}};
    add_width<u32, float>(*all);
    add_width<u64, double>(*all);
    return all;
  }();
  return *table;
}

void modify(Wave& wave, const Instruction& i, const Atomic& atomic, const Places& places,
            const Operand& data, const Operand& expected, const Operand* result) {
  (atomic.bytes == 8 ? modify_words<u64> : modify_words<u32>)(wave, i, atomic, places, data,
                                                              expected, result);
}

}  // namespace vgpu::isa
