#include "frontend/ptx_module/scalar_parameters.h"

#include <optional>
#include <set>

namespace turnstile::frontend::ir::ptx {

using Kind = PtxOperand::Kind;

namespace {

// A parameter whose address is taken, or of which a part is loaded, gets a copy in local memory.
void copyToMemory(Function& function, const std::vector<std::optional<uint32_t>>& registers) {
  Body& body = function.body;
  std::set<uint32_t> inputs;
  for (const Parameter& parameter : function.parameters) {
    if (parameter.operand.is(Kind::Register)) inputs.insert(parameter.operand.id);
  }
  std::vector<Statement> copies;
  for (const Statement& statement : body.statements) {
    for (const PtxOperand& operand : statement.operands) {
      const PtxOperand& base = operand.is(Kind::Address) ? operand.elements[0] : operand;
      if (!base.is(Kind::Variable) || !registers[base.id] || inputs.erase(*registers[base.id]) == 0) continue;
      Variable& variable = body.variables[base.id];
      variable.space = StateSpace::Local;
      const PtxOperand address{.kind = Kind::Address, .elements = {{.kind = Kind::Variable, .id = base.id}}};
      copies.push_back({.text = variable.name,
                        .location = variable.location,
                        .opcode = "st",
                        .modifiers = {variable.typeName},
                        .operands = {address, {.kind = Kind::Register, .id = *registers[base.id]}}});
    }
  }
  body.statements.insert(body.statements.begin(), copies.begin(), copies.end());
  for (Label& label : body.labels) label.statement += copies.size();
}

}  // namespace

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
  copyToMemory(function, registers);
}

}  // namespace turnstile::frontend::ir::ptx
