#include "frontend/ptx_module/rounded_pointers.h"

#include <algorithm>
#include <map>
#include <set>

#include "frontend/cuda/rounded_pointers.h"

namespace turnstile::frontend::ir::ptx {
namespace {

uint64_t periodOf(const Statement& statement) {
  if (statement.operands.size() != 3) return 1;
  const PtxOperand& other = statement.operands[2];
  const uint64_t bits = other.is(PtxOperand::Kind::Integer) ? other.value : 0;
  if (statement.opcode == "and") return periodOfMask(bits);
  if (statement.opcode == "or") return bits != 0 && std::has_single_bit(bits + 1) ? periodOfMask(~bits) : 1;
  const bool divides = statement.opcode == "shr" || statement.opcode == "div" || statement.opcode == "rem";
  return divides ? model::widestSwizzle : 1;
}

}  // namespace

// The order of statements is ignored, which only adds flows.
uint64_t periodOfPointersTo(const Variable& variable, const Module& module, const Function& function) {
  std::multimap<uint32_t, const Statement*> readers;       // by register
  std::vector<std::pair<const Statement*, bool>> pending;  // with whether it reads a generic pointer
  for (const Statement& statement : function.body.statements) {
    if (statement.operands.empty() || !statement.operands[0].is(PtxOperand::Kind::Register)) continue;
    for (const PtxOperand& operand : std::span(statement.operands).subspan(1)) {
      if (operand.is(PtxOperand::Kind::Register)) readers.emplace(operand.id, &statement);
      if (module.variableOf(function.body, operand) == &variable) pending.emplace_back(&statement, false);
    }
  }
  uint64_t period = 1;
  std::set<std::pair<uint32_t, bool>> holders;
  while (!pending.empty()) {
    auto [statement, isGeneric] = pending.back();
    pending.pop_back();
    if (statement->opcode == "setp") continue;
    if (isGeneric) period = std::max(period, periodOf(*statement));
    if (statement->opcode == "cvta") isGeneric = !statement->has("to");
    const uint32_t result = statement->operands[0].id;
    if (!holders.emplace(result, isGeneric).second) continue;
    for (auto [reader, end] = readers.equal_range(result); reader != end; ++reader)
      pending.emplace_back(reader->second, isGeneric);
  }
  return period;
}

}  // namespace turnstile::frontend::ir::ptx
