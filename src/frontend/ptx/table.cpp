#include "frontend/ptx/table.h"

#include <map>
#include <stdexcept>
#include <vector>

namespace turnstile::frontend::ir::ptx {
namespace {

template <typename Value>
using Rows = std::map<std::string_view, Value, std::less<>>;

const std::vector<Family>& families() {
  static const std::vector<Family> all = {
      barrierFamily(),    bulkCopyFamily(), clusterFamily(),         comparisonFamily(), controlFamily(),
      conversionFamily(), integerFamily(),  matrixFamily(),          memoryFamily(),     moveFamily(),
      pipelineFamily(),   warpFamily(),     specialRegisterFamily(), videoFamily(),
  };
  return all;
}

template <typename Value>
Rows<Value> collect(const std::vector<Family>& from, std::span<const Named<Value>> Family::* part) {
  Rows<Value> rows;
  for (const Family& family : from) {
    for (const auto& [name, value] : family.*part) {
      if (!rows.try_emplace(name, value).second) throw std::logic_error("two rows for PTX's " + std::string(name));
    }
  }
  return rows;
}

template <typename Value>
std::optional<Value> find(const Rows<Value>& rows, std::string_view name) {
  const auto found = rows.find(name);
  return found == rows.end() ? std::nullopt : std::optional(found->second);
}

bool namesFloatType(const Statement& statement) {
  return std::ranges::any_of(statement.typeNames(),
                             [](std::string_view name) { return name.starts_with('f') || name.starts_with("bf"); });
}

}  // namespace

std::optional<Lowering> selectInstruction(Statement& statement) {
  static const Rows<Lowering> rows = collect(families(), &Family::instructions);
  // `add` and its like are two instructions, which the type tells apart.
  static const Rows<Lowering> floatRows = collect({floatFamily()}, &Family::instructions);
  if (const auto row = find(floatRows, statement.opcode); row && namesFloatType(statement)) return row;

  constexpr size_t longestName = 8;
  std::string name(statement.opcode);
  auto best = rows.find(name);
  size_t taken = 0;
  for (size_t i = 0; i < std::min(statement.modifiers.size(), longestName); ++i) {
    name.append(".").append(statement.modifiers[i]);
    if (const auto longer = rows.find(name); longer != rows.end()) {
      best = longer;
      taken = i + 1;
    }
  }
  if (best == rows.end()) return std::nullopt;
  statement.opcode = best->first;
  statement.modifiers.erase(statement.modifiers.begin(), statement.modifiers.begin() + static_cast<ptrdiff_t>(taken));
  return best->second;
}

std::optional<SpecialRegister> findSpecialRegister(std::string_view name) {
  static const Rows<SpecialRegister> rows = collect(families(), &Family::specialRegisters);
  return find(rows, name);
}

std::optional<std::string> ptxOfIntrinsic(std::string_view name) {
  static const Rows<std::string_view> rows = collect(families(), &Family::intrinsics);
  if (const auto listed = find(rows, name)) return std::string(*listed);
  for (const Family& family : families()) {
    if (auto text = family.otherIntrinsics != nullptr ? family.otherIntrinsics(name) : std::nullopt) return text;
  }
  return std::nullopt;
}

void lowerAsHint(Context& /*context*/) {}

void lowerByRuntime(Context& context) { context.statement.require(context.callRuntimeInstruction()); }

}  // namespace turnstile::frontend::ir::ptx
