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
