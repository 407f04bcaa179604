#include "frontend/ptx_module/addresses.h"

#include <llvm/ADT/STLExtras.h>

#include "frontend/text.h"

namespace turnstile::frontend::ir::ptx {
namespace {

using Kind = PtxOperand::Kind;
using Held = Holding::Kind;

constexpr uint64_t largestStride = 1 << 20;

bool isStride(const PtxOperand& operand) {
  return operand.is(Kind::Integer) && operand.value != 0 && operand.value <= largestStride;
}

bool worksOnBits(const Statement& statement) { return isAmong(statement.opcode, {"and", "or", "xor"}); }

bool makesGeneric(const Statement& statement) {
  return statement.opcode == "cvta" && statement.space() == StateSpace::Shared && !statement.has("to");
}

// The engine takes every index to be signed.
Scalar indexOf(Context& context, size_t operand) {
  const Scalar value = context.read(operand, context.type());
  return context.statement.isSigned() ? value : context.out.castUnsigned(value, types::i64);
}

}  // namespace

Addresses::Addresses(Emitter& out, Environment& environment, const Function& function, const Holdings& holdings,
                     const Uses& uses)
    : environment_(&environment), function_(&function), holdings_(&holdings), uses_(&uses) {
  for (uint32_t id = 0; id < function.body.registers.size(); ++id) {
    if (holdings.of({.kind = Kind::Register, .id = id}).kind == Held::SharedAddress)
      pointers_[id] = out.undefined(function.body.registers[id].name);
  }
  findNeededNumbers();
}

void Addresses::findNeededNumbers() {
  std::multimap<uint32_t, uint32_t> sources;
  std::vector<uint32_t> work;
  const auto need = [&](const PtxOperand& operand) {
    if (operand.is(Kind::Register) && pointers_.contains(operand.id)) work.push_back(operand.id);
  };
  for (const Parameter& result : function_->results) need(result.operand);
  for (const Statement& statement : function_->body.statements) {
    const std::vector<size_t> bases = holdings_->basesOf(statement);
    const bool derives = !bases.empty() && pointers_.contains(statement.operands[0].id);
    const bool isInOwnWindow = (statement.space() == StateSpace::Shared || statement.space(1) == StateSpace::Shared) &&
                               !statement.has("shared::cluster");
    for (const auto& [index, operand] : llvm::enumerate(statement.operands)) {
      if (derives && index == 0) {
        if (worksOnBits(statement)) need(operand);
      } else if (derives && operand.is(Kind::Register) && llvm::is_contained(bases, index)) {
        sources.emplace(statement.operands[0].id, operand.id);
      } else if (operand.is(Kind::Address) ? !isInOwnWindow : bases.empty() || !makesGeneric(statement)) {
        for (const PtxOperand& element : operand.elements) need(element);
        need(operand);
      }
    }
  }
  while (!work.empty()) {
    const uint32_t id = work.back();
    work.pop_back();
    if (!neededNumbers_.insert(id).second) continue;
    for (const auto& [target, source] : llvm::make_range(sources.equal_range(id))) work.push_back(source);
  }
}

std::optional<Place> Addresses::placeIn(Context& context, const PtxOperand& base, StateSpace space) const {
  const Holding holding = holdings_->of(base);
  if (holding.kind == Held::SharedAddress && (space == StateSpace::Shared || !neededNumbers_.contains(base.id)))
    return Place{context.copyOf(pointers_.at(base.id)), holding.space};
  if (holding.kind != Held::Pointer || space == StateSpace::Shared || space == StateSpace::SharedCluster)
    return std::nullopt;
  return Place{context.copyOf(context.read(base, types::pointer).operand), holding.space};
}

bool Addresses::lower(Context& context, const Statement& statement) {
  if (statement.operands.empty() || !statement.operands[0].is(Kind::Register)) return false;
  const PtxOperand& target = statement.operands[0];
  if (pointers_.contains(target.id)) {
    lowerSharedAddress(context, statement);
    return true;
  }
  const std::vector<size_t> bases = holdings_->basesOf(statement);
  if (bases.size() == 1) {
    const PtxOperand& base = statement.operands[bases[0]];
    if (makesGeneric(statement) && holdings_->of(base).kind == Held::SharedAddress) {
      context.write(target, {pointerOf(context, base), types::pointer});
      return true;
    }
    if (isAmong(statement.opcode, {"add", "sub", "mad"}) && holdsPointer(target, base)) {
      context.write(target,
                    {moved(context, statement, bases[0], context.read(base, types::pointer).operand), types::pointer});
      return true;
    }
  }
  // The factors may have changed by the time that the product is added to a pointer, so they are copied. The
  // optimiser would take a copy that is assigned only once for the same as its source everywhere.
  if (auto product = holdings_->isDefinedOnce(target.id) ? productOf(context, statement) : std::nullopt) {
    const Operand copy = context.out.undefined("");
    context.out.move(copy, std::exchange(product->index.operand, copy));
    products_[target.id] = *product;
  }
  return false;
}

bool Addresses::holdsPointer(const PtxOperand& target, const PtxOperand& base) const {
  if (function_->body.registers[target.id].type != types::pointer) return false;
  const Held held = holdings_->of(target).kind;
  if (holdings_->of(base).kind == Held::Pointer) return held == Held::Pointer || held == Held::Unknown;
  return held == Held::Unknown && holdings_->of(base).kind == Held::Unknown &&
         uses_->of(*function_, target.id).asAddress == Use::AsAddress::Sure;
}

// Only where the product cannot wrap, since a compiler may leave anything in bits that are shifted out.
std::optional<Addresses::Product> Addresses::productOf(Context& context, const Statement& statement) const {
  const std::vector<PtxOperand>& operands = statement.operands;
  if (statement.opcode == "cvt" && operands.size() == 2 && statement.modifiers.size() == 2 &&
      isAmong(statement.modifiers[0], {"s64", "u64"}) && statement.type() == types::i32)
    return Product{indexOf(context, 1)};
  if (operands.size() != 3) return std::nullopt;
  if (statement.opcode == "mul" && statement.has("wide") && statement.type() == types::i32 && isStride(operands[2]))
    return Product{indexOf(context, 1), static_cast<uint32_t>(operands[2].value)};
  const auto inner = operands[1].is(Kind::Register) ? products_.find(operands[1].id) : products_.end();
  if (statement.opcode != "shl" || statement.type() != types::i64 || inner == products_.end() ||
      !operands[2].is(Kind::Integer) || operands[2].value > 8 || inner->second.stride > largestStride)
    return std::nullopt;
  return Product{inner->second.index, inner->second.stride << operands[2].value};
}

// The pointer, moved by what `add`, `sub` or `mad` adds to its base.
Operand Addresses::moved(Context& context, const Statement& statement, size_t base, Operand pointer) {
  Emitter& out = context.out;
  const auto by = [&](Scalar index, uint64_t stride = 1) {
    return out.offset(pointer, index.type, index.operand, static_cast<uint32_t>(stride));
  };
  const Type type = context.type();
  if (statement.opcode == "mad") {
    if (!statement.has("wide"))
      return by(out.apply(Arithmetic::Multiply, context.read(1, type), context.read(2, type)));
    if (isStride(statement.operands[2])) return by(indexOf(context, 1), statement.operands[2].value);
    const auto factor = [&](size_t index) { return out.castSigned(indexOf(context, index), types::i64); };
    return by(out.apply(Arithmetic::Multiply, factor(1), factor(2)));
  }
  const PtxOperand& term = statement.operands[3 - base];
  const Scalar distance = context.read(term, type);
  if (statement.opcode == "sub") return by(out.apply(Arithmetic::Subtract, out.constant(type, 0), distance));
  const auto product = term.is(Kind::Register) && type == types::i64 ? products_.find(term.id) : products_.end();
  return product != products_.end() ? by(product->second.index, product->second.stride) : by(distance);
}

// Anything but a shared address is null or undefined here.
Operand Addresses::pointerOf(Context& context, const PtxOperand& address) {
  if (holdings_->of(address).kind != Held::SharedAddress) return context.read(address, types::pointer).operand;
  if (address.is(Kind::Register)) return pointers_.at(address.id);
  const Place place = context.statement.required(environment_->placeOf(address));
  return context.out.advance(place.pointer, static_cast<int64_t>(address.value));
}

void Addresses::lowerSharedAddress(Context& context, const Statement& statement) {
  Emitter& out = context.out;
  const std::vector<size_t> bases = holdings_->basesOf(statement);
  statement.require(!bases.empty());
  const PtxOperand& base = statement.operands[bases[0]];
  Operand pointer = statement.opcode == "cvta" ? context.read(base, types::pointer).operand : pointerOf(context, base);
  std::optional<Scalar> before;
  if (statement.opcode == "selp") {
    pointer = out.pick(context.read(3, types::boolean), {pointer, types::pointer},
                       {pointerOf(context, statement.operands[2]), types::pointer})
                  .operand;
  } else if (isAmong(statement.opcode, {"add", "sub", "mad"})) {
    pointer = moved(context, statement, bases[0], pointer);
  } else if (worksOnBits(statement)) {
    before = {context.copyOf(context.read(base, types::i32).operand), types::i32};
  }
  pointer = context.copyOf(pointer);
  if (neededNumbers_.contains(statement.operands[0].id)) context.lowerByTable();
  if (before)
    pointer = out.offset(pointer, types::i32,
                         out.apply(Arithmetic::Subtract, context.read(0, types::i32), *before).operand, 1);
  out.move(pointers_.at(statement.operands[0].id), pointer);
}

}  // namespace turnstile::frontend::ir::ptx
