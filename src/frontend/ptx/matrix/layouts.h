// Which thread holds which element of a matrix.
//
// B is held transposed, so that a row of either factor runs along K. All layouts but one then follow one rule: a
// register covers 8 rows, and each row is divided among four consecutive lanes.
#pragma once

#include <cstdint>
#include <vector>

#include "frontend/ptx/matrix/elements.h"

namespace turnstile::frontend::ir::ptx::matrix {

struct Shape {
  uint32_t m = 0;
  uint32_t n = 0;
  uint32_t k = 0;

  friend bool operator==(const Shape&, const Shape&) = default;
};

struct Cell {
  uint32_t row = 0;
  uint32_t column = 0;

  friend Cell operator+(Cell one, Cell other) { return {one.row + other.row, one.column + other.column}; }
};

// The part of a matrix that each thread of a warp or a warpgroup holds.
struct Fragment {
  Format format = Format::F32;
  // A thread's element lies at the sum of these two.
  std::vector<Cell> ofMember;
  std::vector<Cell> ofElement;  // from the low bits of the first register on

  [[nodiscard]] uint32_t registers() const { return static_cast<uint32_t>(ofElement.size()) / countInRegister(format); }
};

void transpose(Fragment& fragment);

enum class Role : uint8_t { A, B, Accumulator };

// Of `mma`, or with 64 rows of `wgmma`, where each warp has 16 rows of A and of the accumulator.
Fragment fragmentOf(Role role, Format format, Shape shape);
// As ptxas lays them out for sm_80. The registers that only repeat these are left out.
Fragment wmmaFragmentOf(Role role, Format format, Shape shape);

// `mma.m8n8k4` on halves is four products, each in two groups of four lanes. They are the diagonal blocks of one.
inline constexpr Shape shapeOfFourProducts{32, 32, 4};
// With `runsAlongK`, a lane has a row of a factor, and otherwise a part of a column.
Fragment fragmentOfFourProducts(Role role, Format format, bool runsAlongK);

}  // namespace turnstile::frontend::ir::ptx::matrix
