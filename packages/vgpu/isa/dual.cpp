#include "isa/dual.h"

#include <algorithm>

#include "isa/wave.h"

namespace vgpu::isa {
namespace {

void in_order(Wave& wave, const Instruction& instruction) {
  for (const Instruction& half : instruction.inner) half.operation->execute(wave, half);
}

void holding_first_result(Wave& wave, const Instruction& instruction) {
  const Instruction &x = instruction.inner[0], &y = instruction.inner[1];
  u32* const result = wave.vgpr(x[0]);
  Lanes<u32> held = wave.read<u32>(x[0]);
  x.operation->execute(wave, x);
  each_lane(wave.lanes, [&](size_t lane) { std::swap(result[lane], held[lane]); });
  y.operation->execute(wave, y);
  each_lane(wave.lanes, [&](size_t lane) { result[lane] = held[lane]; });
}

bool reads(const Instruction& instruction, const Operand& result) {
  return std::any_of(instruction.operands.begin(), instruction.operands.end(),
                     [&](const Operand& source) {
                       return source.kind == Operand::kVgpr && source.first == result.first;
                     });
}

}  // namespace

Instruction dual(Instruction x, Instruction y) {
  static const Operation *const plain = new Operation{in_order}, *const crossed = new Operation{
                                                                     holding_first_result};
  Instruction both;
  both.operation = reads(y, x[0]) ? crossed : plain;
  both.multiply_adds = x.multiply_adds + y.multiply_adds;
  both.inner = {std::move(x), std::move(y)};
  return both;
}

}  // namespace vgpu::isa
