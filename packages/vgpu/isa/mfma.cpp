// MFMA, gfx9's matrix multiply-add: D = A x B + C, with the elements spread over the lanes of a
// whole wave. It ignores EXEC.

#include <algorithm>
#include <cmath>

#include "isa/elements.h"

namespace vgpu::isa {
namespace {

// `blocks` independent products of a size x depth matrix and a depth x size one.
struct Shape {
  unsigned size, depth, blocks;
};

// An element's lane, and its position among that lane's elements of the operand.
struct Place {
  unsigned lane, item;
};

// A line is a row of A or a column of B. `output` places both C and D.
struct Layout {
  Shape shape;

  Place input(unsigned block, unsigned line, unsigned k) const {
    const unsigned per_lane = shape.size * shape.depth * shape.blocks / 64;
    return {line + shape.size * (block + shape.blocks * (k / per_lane)), k % per_lane};
  }

  // Runs of four rows go across the lanes first, and then on to the next four registers. Doubles
  // go by single rows, and their blocks take turns.
  template <class T>
  Place output(unsigned block, unsigned row, unsigned column) const {
    constexpr unsigned kRows = kBytes<T> == 8 ? 1 : 4;
    const unsigned run = kRows == 1 ? row * shape.blocks + block : (block * shape.size + row) / 4;
    const unsigned across = 64 / shape.size;
    return {run % across * shape.size + column, run / across * kRows + row % kRows};
  }
};

// By block, then by depth, then by line.
using Factor = std::array<double, 512>;

template <class T>
Factor factor(const Wave& wave, Operand operand, const Layout& layout) {
  const auto [size, depth, blocks] = layout.shape;
  operand.sign_extend = true;
  std::array<decltype(read_element<T>(wave, operand, 0)), 8> items;
  for (unsigned item = 0; item < size * depth * blocks / 64; ++item)
    items[item] = read_element<T>(wave, operand, item);
  Factor matrix;
  for (unsigned n = 0; n < blocks * depth; ++n) {
    const auto [lane, item] = layout.input(n / depth, 0, n % depth);
    std::copy_n(&items[item][lane], size, &matrix[n * size]);
  }
  return matrix;
}

// A chip's rounding within the sum is not documented; this sums in double precision.
template <class Out>
void accumulate(Wave& wave, const Instruction& i, const Layout& layout, const Factor& a,
                const Factor& b) {
  const auto [size, depth, blocks] = layout.shape;
  const unsigned items = size * size * blocks / 64;
  std::array<Lanes<Out>, 32> results;
  for (unsigned item = 0; item < items; ++item) results[item] = read_element<Out>(wave, i[3], item);
  for (unsigned block = 0; block < blocks; ++block)
    for (unsigned row = 0; row < size; ++row) {
      const auto [lane, item] = layout.output<Out>(block, row, 0);
      Out* const result = &results[item][lane];
      std::array<double, 32> sums;
      std::copy_n(result, size, sums.begin());
      for (size_t k = block * depth; k < (block + 1) * depth; ++k)
        for (size_t column = 0; column < size; ++column)
          sums[column] = std::fma(a[k * size + row], b[k * size + column], sums[column]);
      // A sum of integers is exact, and wraps.
      for (size_t column = 0; column < size; ++column)
        result[column] = std::conditional_t<kIsReal<Out>, Out, i64>(sums[column]);
    }
  const WithLanes all(wave, wave.all_lanes);
  for (unsigned item = 0; item < items; ++item)
    wave.write<Out>(i, element<Out>(i[0], item), results[item]);
}

template <class Out, class A, class B = A>
void add_shapes(Table& t, const std::string& type, std::initializer_list<Shape> shapes,
                const char* old_suffix = "") {
  for (const Shape shape : shapes) {
    const std::string start = format("v_mfma_%c%u_%ux%ux%u", kIsReal<Out> ? 'f' : 'i', kWidth<Out>,
                                     shape.size, shape.size, shape.depth);
    // gfx942 names the blocks too.
    const std::string blocks = shape.blocks > 1 ? format("_%ub_", shape.blocks) : "_";
    t[start + type + old_suffix] =
        t[start + blocks + type] = {[=](Wave& wave, const Instruction& i) {
          const Layout layout{shape};
          wave.work.matrix_multiply_adds += shape.size * shape.size * shape.depth * shape.blocks;
          accumulate<Out>(wave, i, layout, factor<A>(wave, i[1], layout),
                          factor<B>(wave, i[2], layout));
        }};
  }
}

}  // namespace

void add_mfma(Table& t) {
  // By how many elements of A each lane has.
  using Shapes = std::initializer_list<Shape>;
  const Shapes one = {{32, 2, 1}, {16, 4, 1}, {32, 1, 2}, {16, 1, 4}, {4, 1, 16}};
  const Shapes two = {{32, 4, 1}, {16, 8, 1}, {32, 2, 2}, {16, 2, 4}, {4, 2, 16}};
  const Shapes four = {{32, 8, 1}, {16, 16, 1}, {32, 4, 2}, {16, 4, 4}, {4, 4, 16}};
  const Shapes eight = {{32, 16, 1}, {16, 32, 1}};
  add_shapes<double, double>(t, "f64", {{16, 4, 1}, {4, 4, 4}});
  add_shapes<float, float>(t, "f32", one);
  add_shapes<float, XFloat>(t, "xf32", {{32, 4, 1}, {16, 8, 1}});
  add_shapes<float, Half>(t, "f16", four);
  add_shapes<float, BFloat>(t, "bf16", two);
  add_shapes<float, BFloat>(t, "bf16", four, "_1k");
  add_shapes<i32, Integers<8>>(t, "i8", four);
  add_shapes<i32, Integers<8>>(t, "i8", eight);
  add_shapes<float, Fp8, Fp8>(t, "fp8_fp8", eight);
  add_shapes<float, Fp8, Bf8>(t, "fp8_bf8", eight);
  add_shapes<float, Bf8, Fp8>(t, "bf8_fp8", eight);
  add_shapes<float, Bf8, Bf8>(t, "bf8_bf8", eight);
}

}  // namespace vgpu::isa
