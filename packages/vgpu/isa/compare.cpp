// Vector comparisons. v_cmp writes a mask of lanes to its first operand, and v_cmpx to EXEC;
// before gfx10, v_cmpx writes both. Scalar comparisons of floats share their conditions.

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
  static constexpr struct {
    const char* prefix;
    unsigned first_source;
    bool sets_exec;
  } kForms[] = {{"v_cmp_", 1, false}, {"v_cmpx_", 0, true}, {"v_cmp_and_cmpx_", 1, true}};
  for (const auto& form : kForms) {
    const auto execute = [=](Wave& wave, const Instruction& i) {
      const auto a = wave.read<A>(i[form.first_source]);
      const auto b = wave.read<B>(i[form.first_source + 1]);
      const u64 mask = wave.exec() & lanes_where(wave.lanes, [&, holds](size_t lane) {
                         return holds(a[lane], b[lane]);
                       });
      if (form.first_source) wave.write_mask(i[0], mask);
      if (form.sets_exec) wave.write_mask(sgpr_pair(kExec), mask);
    };
    t[form.prefix + name] = {execute, kParts, form.first_source, form.sets_exec};
  }
}

template <class T>
unsigned outcome(T a, T b) {
  return (a < b ? kLess : 0u) | (a == b ? kEqual : 0u) | (a > b ? kGreater : 0u) |
         ((a != a) | (b != b) ? kUnordered : 0u);
}

template <class T, size_t Count>
void add_conditions(Table& t, const std::string& type, const char* const (&names)[Count]) {
  for (unsigned outcomes = 0; outcomes < Count; ++outcomes)
    add_test<T, T>(t, names[outcomes] + ("_" + type),
                   [=](Held<T> a, Held<T> b) -> bool { return outcomes & outcome(a, b); });
}

// Bits 0 and 1 are the signalling and quiet NaNs; 2 to 9 run from -infinity to +infinity.
template <class T>
unsigned class_bit(T value) {
  const Bits<T> bits = bit_cast<Bits<T>>(value), size = bits & ~kSignBit<T>;
  if (size > kExponentBits<T>) return bits >> (kFractionBits<T> - 1) & 1;
  const unsigned rank = size == 0                    ? 0
                        : !(size & kExponentBits<T>) ? 1
                        : size < kExponentBits<T>    ? 2
                                                     : 3;
  return bits & kSignBit<T> ? 5 - rank : 6 + rank;
}

template <class T>
void add_float(Table& t, const std::string& type) {
  add_conditions<T>(t, type, kFloatConditions);
  using Raw = std::conditional_t<kIsNarrow<T>, HalfBits, T>;
  add_test<Raw, u32>(t, "class_" + type,
                     [](Raw a, u32 classes) -> bool { return classes >> class_bit(a) & 1; });
  for (unsigned outcomes = 0; outcomes < std::size(kFloatConditions); ++outcomes)
    t["s_cmp_" + (kFloatConditions[outcomes] + ("_" + type))] = {
        [=](Wave& wave, const Instruction& i) {
          wave.scc = outcomes & outcome(wave.read<T>(i[0])[0], wave.read<T>(i[1])[0]);
        }};
}

}  // namespace

void add_compare(Table& t) {
  add_conditions<u16>(t, "u16", kIntegerConditions);
  add_conditions<i16>(t, "i16", kIntegerConditions);
  add_conditions<u32>(t, "u32", kIntegerConditions);
  add_conditions<i32>(t, "i32", kIntegerConditions);
  add_conditions<u64>(t, "u64", kIntegerConditions);
  add_conditions<i64>(t, "i64", kIntegerConditions);
  add_float<Half>(t, "f16");
  add_float<float>(t, "f32");
  add_float<double>(t, "f64");
}

}  // namespace vgpu::isa
