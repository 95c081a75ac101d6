// Operands that hold several values in each lane, as those of matrix instructions do.
#pragma once

#include "isa/wave.h"

namespace vgpu::isa {

// A constant stands for every element.
inline Operand element(Operand operand, unsigned index, unsigned bits) {
  if (operand.kind != Operand::kVgpr) return operand;
  if (index * bits / 32 >= operand.count) throw Fault("an operand has too few registers");
  operand.first += index * bits / 32;
  operand.part = {u8(index * bits % 32), u8(bits)};
  return operand;
}

template <class T>
Operand element(const Operand& operand, unsigned index) {
  return element(operand, index, 8 * kBytes<T>);
}

}  // namespace vgpu::isa
