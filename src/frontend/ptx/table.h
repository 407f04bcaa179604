// The one table of PTX. Each family of instructions has a file, which gives its rows.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "frontend/ptx/context.h"
#include "frontend/ptx/named.h"

namespace turnstile::frontend::ir::ptx {

using Lowering = void (*)(Context&);
using SpecialRegister = Scalar (*)(Context&);

struct Family {
  // By their first words, such as "cp.async.bulk". A statement gets the longest row that it begins with.
  std::span<const Named<Lowering>> instructions;
  std::span<const Named<SpecialRegister>> specialRegisters;  // "%tid.x"
  // The PTX of "llvm.nvvm.NAME". Its results and then its arguments are $0, $1 and so on.
  std::span<const Named<std::string_view>> intrinsics;
  std::optional<std::string> (*otherIntrinsics)(std::string_view name) = nullptr;  // for those too many to list
};

Family barrierFamily();
Family bulkCopyFamily();
Family clusterFamily();
Family comparisonFamily();
Family controlFamily();
Family conversionFamily();
Family floatFamily();
Family integerFamily();
Family matrixFamily();
Family memoryFamily();
Family moveFamily();
Family pipelineFamily();
Family specialRegisterFamily();
Family videoFamily();
Family warpFamily();

// Moves the words of the row's name from the statement's modifiers to its opcode.
std::optional<Lowering> selectInstruction(Statement& statement);
std::optional<SpecialRegister> findSpecialRegister(std::string_view name);
std::optional<std::string> ptxOfIntrinsic(std::string_view name);

// One row with the same lowering for each name of a family's own table.
template <typename Value, size_t Size>
constexpr std::array<Named<Lowering>, Size> rowsFor(const std::array<Named<Value>, Size>& table, Lowering lowering) {
  std::array<Named<Lowering>, Size> rows;
  for (size_t i = 0; i < Size; ++i) rows[i] = {table[i].name, lowering};
  return rows;
}

// Lowerings that several families have.
void lowerAsHint(Context& context);     // to nothing
void lowerByRuntime(Context& context);  // see Context::callRuntimeInstruction

}  // namespace turnstile::frontend::ir::ptx
