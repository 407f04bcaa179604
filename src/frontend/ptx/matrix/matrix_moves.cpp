// `ldmatrix`, `stmatrix` and `movmatrix`, which move matrices of 8 x 8 elements of 16 bits.
//
// A lane accesses the row whose address it gives, so that a report names the thread with the wrong address. One
// collective operation then turns rows into fragments, or the reverse.
#include <array>
#include <utility>

#include "frontend/ptx/matrix/lowering.h"

namespace turnstile::frontend::ir::ptx::matrix {
namespace {

constexpr uint32_t side = 8;
constexpr uint32_t wordsInRow = 4;

constexpr auto counts = std::to_array<Named<uint32_t>>({{"x1", 1}, {"x2", 2}, {"x4", 4}});

// An element, by its lane and its place among the halves of that lane's registers.
struct Holder {
  uint32_t lane = 0;
  uint32_t half = 0;
};

Holder inRows(uint32_t matrix, Cell cell) { return {(matrix * side) + cell.row, cell.column}; }

Holder inFragment(uint32_t matrix, Cell cell) {
  return {(cell.row * 4) + (cell.column / 2), (matrix * 2) + (cell.column % 2)};
}

using Arrangement = Holder (*)(uint32_t, Cell);

std::vector<Operand> rearrange(Context& context, Scalars words, uint32_t matrices, Arrangement from, Arrangement to) {
  const bool transposes = context.statement.has("trans");
  struct Move {
    Holder target;  // the low half of a word
    std::array<Holder, 2> sources;
  };
  std::vector<Move> moves;
  for (uint32_t matrix = 0; matrix < matrices; ++matrix) {
    const auto source = [&](uint32_t row, uint32_t column) {
      return from(matrix, transposes ? Cell{column, row} : Cell{row, column});
    };
    for (uint32_t row = 0; row < side; ++row) {
      for (uint32_t column = 0; column < side; column += 2)
        moves.push_back({to(matrix, {row, column}), {source(row, column), source(row, column + 1)}});
    }
  }
  const auto run = [moves = std::move(moves), transposes](CollectiveCall& call) {
    const auto wordOf = [&](Holder holder) { return call.inputs(holder.lane)[holder.half / 2]; };
    const auto halfOf = [&](Holder holder) { return elementOf(call, wordOf(holder), holder.half % 2, 16); };
    for (const auto& [target, sources] : moves) {
      call.results(target.lane)[target.half / 2] =
          transposes ? joinHalves(call, halfOf(sources[0]), halfOf(sources[1])) : wordOf(sources[0]);
    }
  };
  return emitCollective(context, {.run = run}, std::move(words), to == inRows ? wordsInRow : matrices);
}

void requireHalves(Context& context, std::string_view otherWords) {
  const Statement& statement = context.statement;
  statement.require(formOf(context, otherWords).shape == Shape{side, side, 0} && statement.has("b16") &&
                    context.operandCount() == 2);
}

uint32_t matricesOf(Context& context) {
  requireHalves(context, "x1 x2 x4 trans shared");
  return context.statement.required(context.statement.modifierOf(counts));
}

// The other lanes' addresses may be anything.
template <typename Access>
void accessRows(Context& context, size_t addressIndex, uint32_t matrices, const Access& access) {
  inFirstLanes(context, matrices * side, [&] {
    const Operand row = context.addressInItsSpace(addressIndex, StateSpace::Shared);
    for (uint32_t i = 0; i < wordsInRow; ++i)
      access(i, context.out.advance(row, int64_t{4} * i), model::AccessOptions{.alignment = i == 0 ? 16U : 4U});
  });
}

}  // namespace

void lowerMatrixLoad(Context& context) {
  Emitter& out = context.out;
  const uint32_t matrices = matricesOf(context);
  Scalars row;
  for (uint32_t i = 0; i < wordsInRow; ++i) {
    row.push_back({out.newRegister(), types::i32});
    if (matrices * side < lanesPerWarp) out.move(row[i].operand, out.word(0));
  }
  accessRows(context, 1, matrices, [&](uint32_t i, Operand address, model::AccessOptions options) {
    out.move(row[i].operand, out.load(types::i32, address, options));
  });
  writeRegisters(context, 0, types::i32, rearrange(context, row, matrices, inRows, inFragment));
}

void lowerMatrixStore(Context& context) {
  const uint32_t matrices = matricesOf(context);
  const std::vector<Operand> row =
      rearrange(context, readRegisters(context, 1, types::i32, matrices), matrices, inFragment, inRows);
  accessRows(context, 0, matrices, [&](uint32_t i, Operand address, model::AccessOptions options) {
    context.out.store(types::i32, address, row[i], options);
  });
}

void lowerMatrixTranspose(Context& context) {
  requireHalves(context, "trans");
  context.statement.require(context.statement.has("trans"));
  writeRegisters(context, 0, types::i32,
                 rearrange(context, readRegisters(context, 1, types::i32, 1), 1, inFragment, inFragment));
}

}  // namespace turnstile::frontend::ir::ptx::matrix
