// Vector comparisons. v_cmp writes a mask of lanes to its first operand, and v_cmpx to EXEC.

#include <cmath>
#include <limits>

#include "isa/wave.h"

namespace vgpu::isa {
namespace {

// A condition is the set of outcomes for which it holds.
enum Outcome : unsigned { kLess = 1, kEqual = 2, kGreater = 4, kUnordered = 8 };

// Indexed by that set.
constexpr const char* kIntegerConditions[] = {"f", "lt", "eq", "le", "gt", "ne", "ge", "t"};
constexpr const char* kFloatConditions[] = {"f", "lt",  "eq",  "le",  "gt",  "lg",  "ge",  "o",
                                            "u", "nge", "nlg", "ngt", "nle", "neq", "nlt", "t"};

template <class A, class B, class F>
void add_test(Table& t, const std::string& name, F holds) {
  for (const unsigned first : {0, 1}) {
    const auto execute = [=](Wave& wave, const Instruction& i) {
      const auto a = wave.read<A>(i[first]);
      const auto b = wave.read<B>(i[first + 1]);
      u64 mask = 0;
      for (const unsigned lane : wave.active()) mask |= u64{holds(a[lane], b[lane])} << lane;
      wave.write_mask(first ? i[0] : sgpr_pair(kExec), mask);
    };
    t[(first ? "v_cmp_" : "v_cmpx_") + name] = {execute, kParts, first};
  }
}

template <class T, size_t Count>
void add_conditions(Table& t, const std::string& type, const char* const (&names)[Count]) {
  for (unsigned outcomes = 0; outcomes < Count; ++outcomes)
    add_test<T, T>(t, names[outcomes] + ("_" + type), [=](T a, T b) -> bool {
      return outcomes & (a < b ? kLess : a == b ? kEqual : a > b ? kGreater : kUnordered);
    });
}

// Bits 0 and 1 are the signalling and quiet NaNs; 2 to 9 run from -infinity to +infinity.
template <class T>
unsigned class_bit(T value) {
  const auto by_sign = [&](unsigned rank) { return std::signbit(value) ? 5 - rank : 6 + rank; };
  switch (std::fpclassify(value)) {
    case FP_ZERO:
      return by_sign(0);
    case FP_SUBNORMAL:
      return by_sign(1);
    case FP_NORMAL:
      return by_sign(2);
    case FP_INFINITE:
      return by_sign(3);
  }
  using Bits = std::conditional_t<sizeof(T) == 4, u32, u64>;
  return bit_cast<Bits>(value) >> (std::numeric_limits<T>::digits - 2) & 1;
}

template <class T>
void add_float(Table& t, const std::string& type) {
  add_conditions<T>(t, type, kFloatConditions);
  add_test<T, u32>(t, "class_" + type,
                   [](T a, u32 classes) -> bool { return classes >> class_bit(a) & 1; });
}

}  // namespace

void add_compare(Table& t) {
  add_conditions<u16>(t, "u16", kIntegerConditions);
  add_conditions<i16>(t, "i16", kIntegerConditions);
  add_conditions<u32>(t, "u32", kIntegerConditions);
  add_conditions<i32>(t, "i32", kIntegerConditions);
  add_conditions<u64>(t, "u64", kIntegerConditions);
  add_conditions<i64>(t, "i64", kIntegerConditions);
  add_float<float>(t, "f32");
  add_float<double>(t, "f64");
}

}  // namespace vgpu::isa
