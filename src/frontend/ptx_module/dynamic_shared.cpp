#include "frontend/ptx_module/dynamic_shared.h"

#include <llvm/ADT/STLExtras.h>

#include "frontend/cuda/passes.h"
#include "frontend/text.h"

namespace turnstile::frontend::ir::ptx {
namespace {

// A number that was just made from an address counts too, and so does whatever a caller may have passed.
bool mayBeSharedAddress(const PtxOperand& operand, const Holdings& holdings, bool isInKernel, int depth = 3) {
  const Holding holding = holdings.of(operand);
  if (holding.isAddress()) return holding.space != StateSpace::Global;
  if (!holding.isNumber()) return holding.kind == Holding::Kind::Mixed || !isInKernel;
  const Statement* definition = depth != 0 ? holdings.soleDefinitionOf(operand) : nullptr;
  return definition != nullptr && isAmong(definition->opcode, {"cvt", "add", "sub"}) &&
         llvm::any_of(llvm::drop_begin(definition->operands), [&](const PtxOperand& each) {
           return mayBeSharedAddress(each, holdings, isInKernel, depth - 1);
         });
}

bool mayRoundAnAddress(const Statement& statement, const Holdings& holdings, bool isInKernel) {
  if (!isAmong(statement.opcode, {"and", "shr", "rem", "div"}) || statement.operands.size() != 3 || !statement.type() ||
      !mayBeSharedAddress(statement.operands[1], holdings, isInKernel))
    return false;
  const PtxOperand& other = statement.operands[2];
  if (!other.is(PtxOperand::Kind::Integer)) return true;
  const int64_t number = statement.type()->signExtend(other.value);
  if (statement.opcode == "shr") return roundsForTensorCopies((uint64_t{1} << (other.value % 64)) - 1);
  if (statement.opcode == "rem" || statement.opcode == "div") return roundsForTensorCopies(other.value - 1);
  return roundsForTensorCopies(number < 0 ? ~number : number);
}

}  // namespace

uint64_t looseAlignmentOf(const Module& module, const Function& kernel, const Analysis& analysis) {
  const Reach reach = reachOf(module, {&kernel});
  uint64_t staticBytes = 0;
  uint64_t declared = 0;
  for (const Variable* variable : reach.variables) {
    if (variable->space != StateSpace::Shared) continue;
    if (variable->isExternal) declared = std::max<uint64_t>(declared, variable->alignment);
    if (!variable->isExternal) staticBytes += variable->bytes();
  }
  if (declared == 0) return 0;
  for (const Variable& variable : module.variables) {
    if (variable.space == StateSpace::Shared && variable.isExternal)
      declared = std::max<uint64_t>(declared, variable.alignment);
  }
  bool copiesTensors = false;
  for (const Function* function : reach.functions) {
    for (const Statement& statement : function->body.statements) {
      if (mayRoundAnAddress(statement, analysis.holdings.at(function), function->isKernel)) return 0;
      copiesTensors |= statement.has("tensor");
    }
  }
  return copiesTensors ? looseAlignmentBehind(staticBytes, declared) : 0;
}

}  // namespace turnstile::frontend::ir::ptx
