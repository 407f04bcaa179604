#include "frontend/ptx/matrix/layouts.h"

#include <algorithm>
#include <utility>

namespace turnstile::frontend::ir::ptx::matrix {
namespace {

constexpr uint32_t lanes = 32;

// The registers of a warp go down a band of rows, then across it, and then to the next band.
Fragment tiled(Role role, Format format, Cell extent, uint32_t band, uint32_t warps = 1) {
  const uint32_t run = role == Role::Accumulator ? 2 : countInRegister(format);
  const uint32_t rows = extent.row / warps;
  Fragment fragment{.format = format};
  for (uint32_t member = 0; member < warps * lanes; ++member)
    fragment.ofMember.push_back({(member / lanes * rows) + (member % lanes / 4), member % 4 * run});
  for (uint32_t top = 0; top < rows; top += band) {
    for (uint32_t column = 0; column < extent.column; column += 4 * run) {
      for (uint32_t row = top; row < std::min(top + band, rows); row += 8) {
        for (uint32_t i = 0; i < run; ++i) fragment.ofElement.push_back({row, column + i});
      }
    }
  }
  return fragment;
}

Cell extentOf(Role role, Shape shape) {
  return {role == Role::B ? shape.n : shape.m, role == Role::Accumulator ? shape.n : shape.k};
}

}  // namespace

void transpose(Fragment& fragment) {
  for (Cell& cell : fragment.ofMember) std::swap(cell.row, cell.column);
  for (Cell& cell : fragment.ofElement) std::swap(cell.row, cell.column);
}

Fragment fragmentOf(Role role, Format format, Shape shape) {
  return tiled(role, format, extentOf(role, shape), 16, shape.m == 64 ? 4 : 1);
}

Fragment wmmaFragmentOf(Role role, Format format, Shape shape) {
  const Cell extent = extentOf(role, shape);
  if (shape.n <= shape.m) return tiled(role, format, extent, role == Role::B ? 8 : 16);
  // The hardware has no product that is wider than high, so it computes the transpose.
  if (role != Role::Accumulator) return tiled(role, format, extent, 16);
  Fragment fragment = tiled(role, format, {extent.column, extent.row}, 16);
  transpose(fragment);
  return fragment;
}

Fragment fragmentOfFourProducts(Role role, Format format, bool runsAlongK) {
  const bool isAccumulator = role == Role::Accumulator;
  Fragment fragment{.format = format};
  for (uint32_t lane = 0; lane < lanes; ++lane) {
    const uint32_t corner = lane / 4 % 4 * 8;
    const Cell group{corner + (lane / 16 * 4), isAccumulator ? corner : 0};
    const Cell inGroup = format == Format::F32         ? Cell{lane & 1U, lane & 2U}
                         : isAccumulator || runsAlongK ? Cell{lane % 4, 0}
                                                       : Cell{0, lane % 4};
    fragment.ofMember.push_back(group + inGroup);
  }
  for (uint32_t i = 0; i < (isAccumulator ? 8 : 4); ++i) {
    fragment.ofElement.push_back(format == Format::F32         ? Cell{i & 2U, i & 5U}
                                 : isAccumulator || runsAlongK ? Cell{0, i}
                                                               : Cell{i, 0});
  }
  return fragment;
}

}  // namespace turnstile::frontend::ir::ptx::matrix
