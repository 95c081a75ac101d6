// MFMA, gfx9's matrix multiply-add: D = A x B + C, with the elements spread over the lanes of a
// whole wave. It ignores EXEC.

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

  // Runs of four rows go across the lanes first, and then on to the next four registers.
  Place output(unsigned block, unsigned row, unsigned column) const {
    const unsigned run = (block * shape.size + row) / 4, across = 64 / shape.size;
    return {run % across * shape.size + column, run / across * 4 + row % 4};
  }
};

// Each element of a lane's part of an operand.
template <class T>
std::vector<Lanes<float>> items_of(const Wave& wave, const Operand& operand, unsigned count) {
  std::vector<Lanes<float>> items(count);
  for (unsigned item = 0; item < count; ++item)
    items[item] = wave.read<T>(element<T>(operand, item));
  return items;
}

// A chip's rounding within the sum is not documented; this rounds once.
template <class In>
void multiply(Wave& wave, const Instruction& i, const Layout& layout) {
  const auto [size, depth, blocks] = layout.shape;
  const auto a = items_of<In>(wave, i[1], size * depth * blocks / 64);
  const auto b = items_of<In>(wave, i[2], a.size());
  auto sums = items_of<float>(wave, i[3], size * size * blocks / 64);
  std::vector<double> rows(size * depth), columns(size * depth);
  for (unsigned block = 0; block < blocks; ++block) {
    for (unsigned n = 0; n < size * depth; ++n) {
      const auto [lane, item] = layout.input(block, n / depth, n % depth);
      rows[n] = a[item][lane];
      columns[n] = b[item][lane];
    }
    for (unsigned row = 0; row < size; ++row)
      for (unsigned column = 0; column < size; ++column) {
        const auto [lane, item] = layout.output(block, row, column);
        double sum = sums[item][lane];
        for (unsigned k = 0; k < depth; ++k)
          sum += rows[row * depth + k] * columns[column * depth + k];
        sums[item][lane] = sum;
      }
  }
  const WithLanes all(wave, wave.all_lanes);
  for (unsigned item = 0; item < sums.size(); ++item)
    wave.write<float>(i, element<float>(i[0], item), sums[item]);
}

template <class In>
void add_shapes(Table& t, const char* type, std::initializer_list<Shape> shapes) {
  for (const Shape shape : shapes) {
    const std::string start = format("v_mfma_f32_%ux%ux%u", shape.size, shape.size, shape.depth);
    // gfx942 names the blocks too.
    const std::string blocks = shape.blocks > 1 ? format("_%ub_", shape.blocks) : "_";
    t[start + type] = t[start + blocks + type] = {
        [=](Wave& wave, const Instruction& i) { multiply<In>(wave, i, Layout{shape}); }};
  }
}

}  // namespace

void add_mfma(Table& t) {
  add_shapes<float>(t, "f32", {{32, 2, 1}, {16, 4, 1}, {32, 1, 2}, {16, 1, 4}, {4, 1, 16}});
  add_shapes<Half>(t, "f16", {{32, 8, 1}, {16, 16, 1}, {32, 4, 2}, {16, 4, 4}, {4, 4, 16}});
}

}  // namespace vgpu::isa
