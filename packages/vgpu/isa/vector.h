// Turns a function of one lane's values into an operation. Its signature gives the operands' types.
#pragma once

#include <utility>

#include "isa/wave.h"

namespace vgpu::isa {
namespace detail {

template <class F, class Result, class... Sources, size_t... Index>
Operation per_lane(F function, Result (F::*)(Sources...) const, std::index_sequence<Index...>,
                   unsigned first_source) {
  const auto execute = [=](Wave& wave, const Instruction& instruction) {
    // Most instructions work on whole registers with no modifier, which need not be copied.
    if constexpr (((kBytes<Result> == 4) && ... && (kBytes<Sources> == 4)))
      if (instruction.is_plain && wave.lanes == kBlock &&
          (!(kIsReal<Result> || ... || kIsReal<Sources>) || wave.denormals32 == 3)) {
        alignas(32) u32 filled[sizeof...(Index)][kBlock];
        const u32* const sources[] = {
            wave.view(instruction[first_source + Index], filled[Index])...};
        u32* const results = wave.vgpr(instruction[0].first);
        return each_lane(
            kBlock, wave.exec(), [&](size_t lane, bool active) __attribute__((flatten)) {
              const Result result = function(bit_cast<Sources>(sources[Index][lane])...);
              results[lane] ^= (results[lane] ^ bit_cast<u32>(result)) & -u32{active};
            });
      }
    [&](const Lanes<Held<Sources>>&... sources) __attribute__((flatten)) {
      Lanes<Held<Result>> results;
      // Inactive lanes too: no function traps, and a plain loop is vectorised.
      each_lane(wave.lanes, [&](size_t lane) { results[lane] = function(sources[lane]...); });
      wave.write<Result>(instruction, instruction[0], results);
    }(wave.read<Sources>(instruction[first_source + Index])...);
  };
  return {execute, kParts | (kIsReal<Result> ? kClamp | kScale : 0)};
}

template <class F, class Result, class... Sources>
constexpr auto indices(Result (F::*)(Sources...) const) {
  return std::index_sequence_for<Sources...>{};
}

}  // namespace detail

template <class F>
Operation per_lane(F function) {
  return detail::per_lane(function, &F::operator(), detail::indices(&F::operator()), 1);
}

// The function's first parameter is the old value of the result.
template <class F>
Operation accumulating(F function) {
  return detail::per_lane(function, &F::operator(), detail::indices(&F::operator()), 0);
}

}  // namespace vgpu::isa
