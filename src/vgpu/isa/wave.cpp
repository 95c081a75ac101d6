#include "isa/wave.h"

#include <algorithm>

#include "isa/reals.h"

namespace vgpu::isa {
namespace {

template <class T>
T from_bits(u64 bits) {
  return bit_cast<T>(Bits<T>(bits));
}

u32 extract(u32 word, const Operand& operand) {
  const unsigned spare = 32 - operand.part.width;
  const u32 top = word << (spare - operand.part.shift);
  return operand.sign_extend ? i32(top) >> spare : top >> spare;
}

template <class T>
unsigned denormals(const Wave& wave) {
  return sizeof(T) == 4 ? wave.denormals32 : wave.denormals64;
}

}  // namespace

u32* Wave::vgpr(const Operand& operand, unsigned index) {
  if (operand.kind != Operand::kVgpr || index >= operand.count)
    throw Fault("an operand is not the vector register that was expected");
  return vgpr(operand.first + index);
}

u64 Wave::read_mask(const Operand& operand) const {
  // The disassembler names one register even where the wave needs two.
  if (operand.kind == Operand::kSgpr) return mask_at(operand.first);
  return lanes == 64 ? read_scalar<u64>(operand) : read_scalar<u32>(operand);
}

void Wave::write_mask(const Operand& operand, u64 mask) {
  if (lanes == 64)
    write_scalar(operand, mask);
  else
    write_scalar(operand, u32(mask));
}

template <class T>
T Wave::read_scalar(const Operand& operand) const {
  switch (operand.kind) {
    case Operand::kNone:
      return from_bits<T>(0);
    case Operand::kScc:
      return from_bits<T>(scc);
    case Operand::kSgpr:
      if (sizeof(T) == 8)
        return from_bits<T>(sgprs[operand.first] | u64{sgprs.at(operand.first + 1)} << 32);
      return from_bits<T>(extract(sgprs[operand.first], operand));
    case Operand::kInteger:
      return from_bits<T>(sizeof(T) == 8 ? operand.integer : extract(operand.integer, operand));
    case Operand::kReal:
      if (sizeof(T) == 8) return from_bits<T>(bit_cast<u64>(operand.real));
      if (std::is_same_v<T, Half>)
        return from_bits<T>(extract(bit_cast<u16>(Half(operand.real)), operand));
      return from_bits<T>(extract(bit_cast<u32>(float(operand.real)), operand));
    case Operand::kLiteral:
      if (sizeof(T) < 8) return from_bits<T>(extract(operand.integer, operand));
      if (std::is_floating_point_v<T> && operand.integer >> 32 == 0)
        return from_bits<T>(u64(operand.integer) << 32);
      return from_bits<T>(std::is_same_v<T, i64> ? i32(operand.integer) : operand.integer);
    case Operand::kVgpr:
      break;
  }
  throw Fault("an operand is not the scalar that was expected");
}

template <class T>
void Wave::write_scalar(const Operand& operand, T value) {
  if (operand.kind == Operand::kNone) return;
  if (operand.kind != Operand::kSgpr) throw Fault("the result is not a scalar register");
  const u64 bits = bit_cast<Bits<T>>(value);
  sgprs[operand.first] = bits;
  if (sizeof(T) == 8) sgprs.at(operand.first + 1) = bits >> 32;
}

template <class T>
Lanes<T> Wave::read(const Operand& operand) const {
  Lanes<T> values;
  const auto end = values.begin() + lanes;
  if (operand.kind != Operand::kVgpr) {
    std::fill(values.begin(), end, read_scalar<T>(operand));
  } else if (const u32* words = vgpr(operand.first); sizeof(T) == 8) {
    for (unsigned lane = 0; lane < lanes; ++lane)
      values[lane] = from_bits<T>(words[lane] | u64{words[lanes + lane]} << 32);
  } else if (sizeof(T) == 4 && operand.part.width == 32) {
    memcpy(static_cast<void*>(values.data()), words, lanes * sizeof(u32));
  } else {
    for (unsigned lane = 0; lane < lanes; ++lane)
      values[lane] = from_bits<T>(extract(words[lane], operand));
  }

  // On the sign bit, because v_cndmask_b32 takes these modifiers too.
  if (operand.absolute || operand.negate) {
    const u64 clear = operand.absolute ? kSignBit<T> : 0, flip = operand.negate ? kSignBit<T> : 0;
    std::transform(values.begin(), end, values.begin(), [&](T value) {
      return from_bits<T>((bit_cast<Bits<T>>(value) & ~clear) ^ flip);
    });
  }
  if constexpr (kIsReal<T>)
    if (!(denormals<T>(*this) & 1))
      for (unsigned lane = 0; lane < lanes; ++lane) values[lane] = flushed(values[lane]);
  return values;
}

template <class T>
void Wave::write(const Instruction& instruction, const Operand& target, Lanes<T>& values) {
  if constexpr (kIsReal<T>) {
    // Scaling is ignored while denormals are kept.
    if (const float scale = instruction.scale; !(denormals<T>(*this) & 2))
      for (unsigned lane = 0; lane < lanes; ++lane) values[lane] = flushed<T>(values[lane] * scale);
    if (instruction.clamp)
      for (unsigned lane = 0; lane < lanes; ++lane)
        values[lane] = values[lane] > 0 ? std::min(values[lane], T(1)) : T(0);
  }

  if (target.kind == Operand::kSgpr) return write_scalar(target, values[0]);
  u32* const words = vgpr(target);
  if (sizeof(T) == 4 && target.part.width == 32 && exec() == ~u64{0} >> (64 - lanes)) {
    memcpy(words, values.data(), lanes * sizeof(u32));
    return;
  }
  const unsigned width = std::min<unsigned>(target.part.width, 8 * sizeof(T));
  const u32 written = ~0u >> (32 - width) << target.part.shift;
  const u32 kept = instruction.preserve ? ~written : 0;
  for (const unsigned lane : active()) {
    const u64 bits = bit_cast<Bits<T>>(values[lane]);
    words[lane] = (words[lane] & kept) | (bits << target.part.shift & written);
    if (sizeof(T) == 8) words[lanes + lane] = bits >> 32;
  }
}

#define INSTANTIATE(T)                                    \
  template T Wave::read_scalar<T>(const Operand&) const;  \
  template void Wave::write_scalar<T>(const Operand&, T); \
  template Lanes<T> Wave::read<T>(const Operand&) const;  \
  template void Wave::write<T>(const Instruction&, const Operand&, Lanes<T>&);

INSTANTIATE(u16)
INSTANTIATE(i16)
INSTANTIATE(u32)
INSTANTIATE(i32)
INSTANTIATE(u64)
INSTANTIATE(i64)
INSTANTIATE(Half)
INSTANTIATE(float)
INSTANTIATE(double)

}  // namespace vgpu::isa
