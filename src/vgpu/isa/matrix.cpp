// Matrix multiply-adds, D = A x B + C, whose elements are spread over the lanes of a whole wave:
// MFMA on gfx9 and WMMA from gfx11 on. They ignore EXEC.

#include <algorithm>

#include "isa/wave.h"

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

// A layout has `input(block, line, k)`, where a line is a row of A or a column of B, and
// `output(block, row, column)` for C and D.

struct Mfma {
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

constexpr Shape kWmmaShape{16, 16, 1};

// Every 16 lanes have a copy of the inputs, and a half result has a register to itself.
struct Gfx11Wmma {
  unsigned groups, spacing, half;
  Shape shape = kWmmaShape;

  Place input(unsigned, unsigned line, unsigned k) const { return {line, k}; }
  Place output(unsigned, unsigned row, unsigned column) const {
    return {row % groups * 16 + column, row / groups * spacing + half};
  }
};

struct Gfx12Wmma {
  Shape shape = kWmmaShape;

  Place input(unsigned, unsigned line, unsigned k) const { return {k / 8 * 16 + line, k % 8}; }
  Place output(unsigned, unsigned row, unsigned column) const {
    return {row / 8 * 16 + column, row % 8};
  }
};

template <class T>
u8* bytes_of(Wave& wave, const Operand& operand, Place place) {
  const unsigned offset = place.item * sizeof(T);
  return reinterpret_cast<u8*>(wave.vgpr(operand, offset / 4) + place.lane) + offset % 4;
}

template <class T>
T element(Wave& wave, const Operand& operand, Place place) {
  if (operand.kind != Operand::kVgpr) return wave.read_scalar<T>(operand);
  T value;
  memcpy(&value, bytes_of<T>(wave, operand, place), sizeof value);
  return value;
}

// A chip's rounding within the sum is not documented; this rounds once.
template <class In, class Out, class Layout>
void multiply(Wave& wave, const Instruction& i, const Layout& layout) {
  const auto [size, depth, blocks] = layout.shape;
  // D may overlap the sources, so it is written last.
  std::vector<std::pair<Place, Out>> results;
  results.reserve(blocks * size * size);
  std::vector<double> a(size * depth), b(size * depth);
  for (unsigned block = 0; block < blocks; ++block) {
    for (unsigned n = 0; n < size * depth; ++n) {
      const Place place = layout.input(block, n / depth, n % depth);
      a[n] = element<In>(wave, i[1], place);
      b[n] = element<In>(wave, i[2], place);
    }
    for (unsigned row = 0; row < size; ++row)
      for (unsigned column = 0; column < size; ++column) {
        const Place place = layout.output(block, row, column);
        double sum = element<Out>(wave, i[3], place);
        for (unsigned k = 0; k < depth; ++k) sum += a[row * depth + k] * b[column * depth + k];
        results.emplace_back(place, sum);
      }
  }
  for (const auto& [place, value] : results)
    memcpy(bytes_of<Out>(wave, i[0], place), &value, sizeof value);
}

void require_copies(Wave& wave, const Operand& input) {
  for (unsigned index = 0; index < input.count; ++index)
    if (const u32* words = wave.vgpr(input, index);
        !std::equal(words + 16, words + wave.lanes, words))
      throw Fault("the copies of an input differ between lanes");
}

template <class Out>
void wmma(Wave& wave, const Instruction& i) {
  if (wave.architecture.generation >= 12) {
    if (wave.lanes == 64 || i.op_sel) throw Fault("only wave32 without op_sel is implemented");
    return multiply<Half, Out>(wave, i, Gfx12Wmma{});
  }
  require_copies(wave, i[1]);
  require_copies(wave, i[2]);
  multiply<Half, Out>(wave, i, Gfx11Wmma{wave.lanes / 16, 4 / sizeof(Out), i.op_sel >> 2 & 1});
}

template <class In>
void add_mfma(Table& t, const char* type, std::initializer_list<Shape> shapes) {
  for (const Shape shape : shapes) {
    const std::string start = format("v_mfma_f32_%ux%ux%u", shape.size, shape.size, shape.depth);
    // gfx942 names the blocks too.
    const std::string blocks = shape.blocks > 1 ? format("_%ub_", shape.blocks) : "_";
    t[start + type] = t[start + blocks + type] = {
        [=](Wave& wave, const Instruction& i) { multiply<In, float>(wave, i, Mfma{shape}); }};
  }
}

}  // namespace

void add_matrix(Table& t) {
  add_mfma<float>(t, "f32", {{32, 2, 1}, {16, 4, 1}, {32, 1, 2}, {16, 1, 4}, {4, 1, 16}});
  add_mfma<Half>(t, "f16", {{32, 8, 1}, {16, 16, 1}, {32, 4, 2}, {16, 4, 4}, {4, 4, 16}});
  t["v_wmma_f32_16x16x16_f16"] = {wmma<float>};
  t["v_wmma_f16_16x16x16_f16"] = {wmma<Half>, kSelectors};
}

}  // namespace vgpu::isa
