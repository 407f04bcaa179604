#include "frontend/ptx_module/scalar_parameters.h"

#include <optional>

namespace turnstile::frontend::ir::ptx {

using Kind = PtxOperand::Kind;

void promoteScalarParameters(Function& function) {
  Body& body = function.body;
  std::vector<std::optional<uint32_t>> registers;
  for (const Variable& variable : body.variables) {
    std::optional<uint32_t>& id = registers.emplace_back();
    if (variable.space != StateSpace::Parameter || !variable.isScalar()) continue;
    id = body.registers.size();
    body.registers.push_back({variable.name, variable.scalarType()});
  }
  const auto promote = [&](PtxOperand& operand) {
    if (!operand.is(Kind::Variable) || !registers[operand.id]) return false;
    operand = {.kind = Kind::Register, .id = *registers[operand.id], .name = operand.name};
    return true;
  };
  for (auto* list : {&function.parameters, &function.results}) {
    for (Parameter& parameter : *list) promote(parameter.operand);
  }
  for (Statement& statement : body.statements) {
    for (PtxOperand& operand : statement.operands) {
      if (operand.is(Kind::List)) std::ranges::for_each(operand.elements, promote);
      const bool isAccess = (statement.opcode == "ld" || statement.opcode == "st") && operand.is(Kind::Address);
      if (!isAccess || operand.value != 0 || statement.modifiers.size() != 2 || !promote(operand.elements[0])) continue;
      operand = PtxOperand(operand.elements[0]);
      statement.opcode = "mov";
      statement.modifiers = statement.typeNames();
    }
  }
}

}  // namespace turnstile::frontend::ir::ptx
