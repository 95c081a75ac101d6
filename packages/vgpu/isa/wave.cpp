#include "isa/wave.h"

#include <algorithm>

#include "isa/reals.h"

namespace vgpu::isa {
namespace {

constexpr unsigned kHalvesAtOnce = 8;

u32 extract(u32 word, const Operand& operand) {
  const unsigned spare = 32 - operand.part.width;
  const u32 top = word << (spare - operand.part.shift);
  return operand.sign_extend ? i32(top) >> spare : top >> spare;
}

template <class T>
constexpr bool kHasDenormals = kIsReal<T> && !std::is_same_v<T, BFloat>;

template <class T>
bool flushes(const Wave& wave, unsigned side) {
  return kHasDenormals<T> && !((kBytes<T> == 4 ? wave.denormals32 : wave.denormals64) & side);
}

template <class T>
Lanes<Held<T>> from_bits(const Lanes<Bits<T>>& bits, unsigned lanes) {
  Lanes<Held<T>> values;
  if constexpr (std::is_same_v<T, Half>)
    for (unsigned lane = 0; lane < lanes; lane += kHalvesAtOnce)
      _mm256_store_ps(&values[lane],
                      _mm256_cvtph_ps(*reinterpret_cast<const __m128i*>(&bits[lane])));
  else if constexpr (kIsNarrow<T>)
    each_lane(lanes, [&](size_t lane) { values[lane] = widened<T>(bits[lane]); });
  else
    each_lane(lanes, [&](size_t lane) { values[lane] = bit_cast<T>(bits[lane]); });
  return values;
}

template <class T>
Lanes<Bits<T>> to_bits(const Lanes<Held<T>>& values, unsigned lanes) {
  Lanes<Bits<T>> bits;
  if constexpr (std::is_same_v<T, Half>)
    for (unsigned lane = 0; lane < lanes; lane += kHalvesAtOnce)
      *reinterpret_cast<__m128i*>(&bits[lane]) =
          _mm256_cvtps_ph(_mm256_load_ps(&values[lane]), _MM_FROUND_TO_NEAREST_INT);
  else if constexpr (kIsNarrow<T>)
    each_lane(lanes, [&](size_t lane) { bits[lane] = rounded<T>(values[lane]); });
  else
    each_lane(lanes, [&](size_t lane) { bits[lane] = bit_cast<Bits<T>>(values[lane]); });
  return bits;
}

}  // namespace

Wave::Wave(const Architecture& architecture, unsigned lanes, MemoryView& memory, Events& events,
           std::vector<u8>& lds, u32 private_bytes)
    : architecture(architecture),
      lanes(lanes),
      all_lanes(~u64{0} >> (64 - lanes)),
      memory(memory),
      events(events),
      lds(lds),
      private_bytes(private_bytes),
      scratch(u64{private_bytes} * lanes) {
  const unsigned registers = architecture.vector_registers + kSpareVgprs;
  vgprs_ = std::make_unique<Lanes<u32>[]>(registers * lanes / kMaxLanes + 1);
}

void Wave::refuse(const char* expected) {
  throw Fault(format("an operand is not the %s that was expected", expected));
}

template <class T>
Bits<T> Wave::scalar_bits(const Operand& operand) const {
  constexpr bool kIsHalf = std::is_same_v<T, Half> || std::is_same_v<T, HalfBits>;
  switch (operand.kind) {
    case Operand::kNone:
      return 0;
    case Operand::kScc:
      return scc;
    case Operand::kSgpr:
      if (kBytes<T> == 8) return read_scalar<u64>(operand);
      return extract(sgprs[operand.first], operand);
    case Operand::kInteger:
      return kBytes<T> == 8 ? operand.wide : extract(operand.word, operand);
    case Operand::kReal:
      if (kBytes<T> == 8) return operand.wide;
      if (kIsHalf) return extract(rounded<Half>(bit_cast<float>(operand.word)), operand);
      return extract(operand.word >> (std::is_same_v<T, BFloat> ? 16 : 0), operand);
    case Operand::kLiteral:
      if (kBytes<T> < 8) return extract(operand.word, operand);
      if (std::is_floating_point_v<T> && operand.wide >> 32 == 0) return operand.wide << 32;
      return std::is_same_v<T, i64> ? i32(operand.word) : operand.wide;
    case Operand::kVgpr:
      break;
  }
  refuse("scalar");
}

template <class T>
[[gnu::noinline]] Lanes<Held<T>> Wave::read_modified(const Operand& operand) const {
  Lanes<Bits<T>> bits;
  if (operand.kind != Operand::kVgpr) {
    const Bits<T> value = scalar_bits<T>(operand);
    each_lane(lanes, [&](size_t lane) { bits[lane] = value; });
  } else if (const u32* words = vgpr(operand.first); kBytes<T> == 8) {
    const u32* high = words + lanes;
    each_lane(lanes, [&](size_t lane) { bits[lane] = words[lane] | u64{high[lane]} << 32; });
  } else {
    each_lane(lanes, [&, operand](size_t lane) { bits[lane] = extract(words[lane], operand); });
  }

  // On the sign bit, because v_cndmask_b32 takes these modifiers too.
  if (operand.absolute || operand.negate) {
    const Bits<T> clear = operand.absolute ? kSignBit<T> : 0;
    const Bits<T> flip = operand.negate ? kSignBit<T> : 0;
    each_lane(lanes, [&](size_t lane) { bits[lane] = (bits[lane] & ~clear) ^ flip; });
  }
  if (flushes<T>(*this, 1))
    each_lane(lanes, [&](size_t lane) { bits[lane] = flushed_bits<T>(bits[lane]); });
  return from_bits<T>(bits, lanes);
}

template <class T>
Lanes<Held<T>> Wave::read(const Operand& operand) const {
  // Most operands are whole registers or constants, with no modifier.
  if constexpr (kBytes<T> == 4)
    if (operand.is_plain() && !flushes<T>(*this, 1))
      return [&] {
        Lanes<T> values;
        if (operand.kind == Operand::kVgpr) {
          const u32* words = vgpr(operand.first);
          each_lane(lanes, [&](size_t lane) { values[lane] = bit_cast<T>(words[lane]); });
        } else {
          const T value = bit_cast<T>(read_scalar<u32>(operand));
          each_lane(lanes, [&](size_t lane) { values[lane] = value; });
        }
        return values;
      }();
  return read_modified<T>(operand);
}

void Wave::merge(u32* words, const Lanes<u32>& bits, u32 changed) const {
  if (changed == ~0u && exec() == all_lanes)
    return each_lane(lanes, [&](size_t lane) { words[lane] = bits[lane]; });
  each_lane(lanes, exec(), [&](size_t lane, bool active) {
    words[lane] ^= (words[lane] ^ bits[lane]) & changed & -u32{active};
  });
}

template <class T>
[[gnu::noinline]] void Wave::write_modified(const Instruction& instruction, const Operand& target,
                                            Lanes<Held<T>>& values) {
  if constexpr (kIsReal<T>) {
    using Real = Held<T>;
    // Scaling is ignored while denormals are kept.
    if (const Real scale = instruction.scale; flushes<T>(*this, 2))
      each_lane(lanes, [&](size_t lane) { values[lane] *= scale; });
    if (instruction.clamp)
      each_lane(lanes, [&](size_t lane) {
        values[lane] = values[lane] > 0 ? std::min(values[lane], Real(1)) : Real(0);
      });
  }
  Lanes<Bits<T>> bits = to_bits<T>(values, lanes);
  if (flushes<T>(*this, 2))
    each_lane(lanes, [&](size_t lane) { bits[lane] = flushed_bits<T>(bits[lane]); });
  if (target.kind == Operand::kSgpr) return write_scalar(target, bits[0]);

  u32* const words = vgpr(target);
  Lanes<u32> placed;
  if constexpr (kBytes<T> == 8) {
    each_lane(lanes, [&](size_t lane) { placed[lane] = bits[lane]; });
    merge(words, placed);
    each_lane(lanes, [&](size_t lane) { placed[lane] = bits[lane] >> 32; });
    merge(words + lanes, placed);
  } else {
    const unsigned shift = target.part.shift;
    const u32 written = ~0u >> (32 - std::min<unsigned>(target.part.width, 8 * kBytes<T>)) << shift;
    each_lane(lanes, [&](size_t lane) { placed[lane] = u32{bits[lane]} << shift & written; });
    merge(words, placed, instruction.preserve ? written : ~0u);
  }
}

template <class T>
void Wave::write(const Instruction& instruction, const Operand& target, Lanes<Held<T>>& values) {
  if constexpr (kBytes<T> == 4)
    if (target.kind == Operand::kVgpr && target.part.width == 32 &&
        !(kIsReal<T> && instruction.clamp) && !flushes<T>(*this, 2))
      return merge(vgpr(target.first), reinterpret_cast<const Lanes<u32>&>(values));
  write_modified<T>(instruction, target, values);
}

#define INSTANTIATE(T)                                         \
  template Bits<T> Wave::scalar_bits<T>(const Operand&) const; \
  template Lanes<Held<T>> Wave::read<T>(const Operand&) const; \
  template void Wave::write<T>(const Instruction&, const Operand&, Lanes<Held<T>>&);

INSTANTIATE(u16)
INSTANTIATE(i16)
INSTANTIATE(u32)
INSTANTIATE(i32)
INSTANTIATE(u64)
INSTANTIATE(i64)
INSTANTIATE(HalfBits)
INSTANTIATE(Half)
INSTANTIATE(BFloat)
INSTANTIATE(float)
INSTANTIATE(double)

}  // namespace vgpu::isa
