#include "frontend/ptx_module/address_comparisons.h"

#include <llvm/ADT/SetVector.h>

#include "frontend/text.h"

namespace turnstile::frontend::ir::ptx {

bool comparesAddresses(const Function& function, const Holdings& holdings) {
  std::multimap<uint32_t, const Statement*> definitions;
  for (const Statement& statement : function.body.statements) {
    for (const uint32_t id : destinationsOf(statement)) definitions.emplace(id, &statement);
  }
  const auto isAddress = [&](const PtxOperand& operand) {
    const Holding::Kind kind = holdings.of(operand).kind;
    return operand.is(PtxOperand::Kind::Register) && (kind == Holding::Kind::Pointer || kind == Holding::Kind::Unknown);
  };
  const auto countOrigins = [&](uint32_t left, uint32_t right) {
    llvm::SetVector<uint32_t> reached;
    reached.insert(left);
    reached.insert(right);
    size_t origins = 0;
    for (size_t i = 0; i < reached.size(); ++i) {
      bool isOrigin = !definitions.contains(reached[i]);
      for (auto [each, end] = definitions.equal_range(reached[i]); each != end; ++each) {
        const std::vector<size_t> bases = holdings.basesOf(*each->second);
        isOrigin |= bases.empty();
        for (const size_t base : bases) {
          if (isAddress(each->second->operands[base])) reached.insert(each->second->operands[base].id);
        }
      }
      origins += isOrigin ? 1 : 0;
    }
    return origins;
  };
  return llvm::any_of(function.body.statements, [&](const Statement& statement) {
    if (!isAmong(statement.opcode, {"setp", "set", "sub", "min", "max"}) || statement.has("eq") ||
        statement.has("ne") || statement.operands.size() < 3)
      return false;
    const PtxOperand& left = statement.operands[1];
    const PtxOperand& right = statement.operands[2];
    const bool hasPointer = holdings.of(left).isAddress() || holdings.of(right).isAddress();
    return hasPointer && isAddress(left) && isAddress(right) && countOrigins(left.id, right.id) > 1;
  });
}

}  // namespace turnstile::frontend::ir::ptx
