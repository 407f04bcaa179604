#include "frontend/ptx_module/contractions.h"

#include <llvm/ADT/STLExtras.h>

#include "frontend/emit/numbers.h"

namespace turnstile::frontend::ir::ptx {
namespace {

using Kind = PtxOperand::Kind;

bool mayBeFused(const Statement& statement, std::initializer_list<std::string_view> opcodes) {
  return isAmong(statement.opcode, opcodes) && statement.operands.size() == 3 &&
         statement.operands[0].is(Kind::Register) && isFloat(statement.type().value_or(types::i32)) &&
         statement.modifiers.size() == (statement.has("ftz") ? 2 : 1);
}

}  // namespace

Contractions::Contractions(const Body& body, const Holdings& holdings) {
  for (const Statement& statement : body.statements) {
    if (mayBeFused(statement, {"mul"}) && holdings.isDefinedOnce(statement.operands[0].id))
      products_.insert(statement.operands[0].id);
  }
  for (const Statement& statement : body.statements) {
    if (mayBeFused(statement, {"add", "sub"}) || statement.operands.empty()) continue;
    for (const PtxOperand& operand : llvm::drop_begin(statement.operands)) {
      for (const PtxOperand& element : elementsOf(operand)) {
        if (element.is(Kind::Register)) products_.erase(element.id);
      }
    }
  }
}

bool Contractions::lower(Context& context, const Statement& statement) {
  Emitter& out = context.out;
  const auto copyOf = [&](size_t index) {
    return Scalar{context.copyOf(context.read(index, context.type()).operand), context.type()};
  };
  if (mayBeFused(statement, {"mul"}) && products_.contains(statement.operands[0].id))
    factors_[statement.operands[0].id] = {copyOf(1), copyOf(2)};
  if (!mayBeFused(statement, {"add", "sub"})) return false;
  for (const size_t side : {1, 2}) {
    const PtxOperand& term = statement.operands[side];
    const auto factors = term.is(Kind::Register) ? factors_.find(term.id) : factors_.end();
    if (factors == factors_.end() || factors->second[0].type != context.type()) continue;
    auto [left, right] = factors->second;
    Scalar addend = copyOf(3 - side);
    if (Scalar& negated = side == 1 ? addend : left; statement.opcode == "sub")
      negated = out.apply(Arithmetic::Multiply, negated, -1);
    context.lowerByTable();
    context.write(0, emitContraction(out, context.read(0, context.type()), left, right, addend));
    return true;
  }
  return false;
}

}  // namespace turnstile::frontend::ir::ptx
