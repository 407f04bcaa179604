#include "frontend/ptx_module/holdings.h"

#include <llvm/ADT/STLExtras.h>

#include <bit>

#include "frontend/text.h"

namespace turnstile::frontend::ir::ptx {
namespace {

using enum Holding::Kind;
using OperandKind = PtxOperand::Kind;

constexpr int longestChain = 16;

enum class Derivation : uint8_t { None, Copy, Choice, Conversion, Sum, Difference, MultiplyAdd, Mask, Flip };

// How the statement may make one address of another.
Derivation derivationOf(const Statement& statement) {
  struct Form {
    Derivation derivation;
    size_t operands;
  };
  static constexpr auto forms = std::to_array<Named<Form>>({
      {"mov", {Derivation::Copy, 2}},
      {"selp", {Derivation::Choice, 4}},
      {"cvt", {Derivation::Conversion, 2}},
      {"cvta", {Derivation::Conversion, 2}},
      {"add", {Derivation::Sum, 3}},
      {"sub", {Derivation::Difference, 3}},
      {"mad", {Derivation::MultiplyAdd, 4}},
      {"and", {Derivation::Mask, 3}},
      {"or", {Derivation::Flip, 3}},
      {"xor", {Derivation::Flip, 3}},
  });
  const auto form = lookUp(forms, statement.opcode);
  if (!form || statement.operands.size() != form->operands || !statement.operands[0].is(OperandKind::Register))
    return Derivation::None;
  const auto keepsAddresses = [](std::string_view modifier) {
    return isAmong(modifier, {"b32", "s32", "u32", "b64", "s64", "u64", "lo", "wide", "to"}) ||
           stateSpaceNamed(modifier).value_or(StateSpace::SharedCluster) != StateSpace::SharedCluster;
  };
  const bool isPlain = statement.type() && llvm::all_of(statement.modifiers, keepsAddresses) &&
                       llvm::all_of(statement.operands, [](const PtxOperand& each) { return each.elements.empty(); });
  return isPlain ? form->derivation : Derivation::None;
}

Holding join(Holding one, Holding other) {
  if (other.kind < one.kind) std::swap(one, other);
  if (one.kind <= Null) return other;
  if (one.kind == other.kind) return {one.kind, one.space == other.space ? one.space : StateSpace::Generic};
  if (one.kind == Number && other.kind == Unknown) return other;
  return {one.kind == Unknown && other.kind == Pointer ? Unknown : Mixed};
}

Holding sum(Holding one, Holding other) {
  if (other.kind < one.kind) std::swap(one, other);
  if (one.kind == Nothing) return one;
  if (one.isAddress()) return {Mixed};
  return other.kind == Null ? Holding{Number} : other;
}

// Whether `and` with it only rounds an address down.
bool isAlignmentMask(const PtxOperand& operand, model::Type type) {
  const uint64_t cleared = ~operand.value & type.mask();
  return operand.is(OperandKind::Integer) && cleared < 0x10000 && std::has_single_bit(cleared + 1);
}

}  // namespace

std::vector<uint32_t> destinationsOf(const Statement& statement) {
  std::vector<uint32_t> registers;
  if (statement.operands.empty() || statement.operands[0].is(OperandKind::Address)) return registers;
  for (std::vector work{&statement.operands[0]}; !work.empty();) {
    const PtxOperand& operand = *work.back();
    work.pop_back();
    if (operand.is(OperandKind::Register)) registers.push_back(operand.id);
    for (const PtxOperand& element : operand.elements) work.push_back(&element);
  }
  return registers;
}

Holdings::Holdings(const Module& module, const Function& function, const PointerSlots& slots)
    : module_(&module),
      function_(&function),
      holdings_(function.body.registers.size()),
      definitionCounts_(holdings_.size()),
      definitions_(holdings_.size()) {
  const auto holdingOf = [&](Slot slot) {
    const auto known = slots.find(slot);
    if (known == slots.end()) return Holding{Unknown};
    return known->second ? Holding{Pointer, StateSpace::Global} : Holding{Number};
  };
  for (const auto& [index, parameter] : llvm::enumerate(function.parameters)) {
    if (parameter.operand.is(OperandKind::Register)) {
      holdings_[parameter.operand.id] = holdingOf({index, 0});
      ++definitionCounts_[parameter.operand.id];
    } else if (function.isKernel) {
      structures_[module.variableOf(function.body, parameter.operand)] = index;
    }
  }
  std::vector<std::vector<const Statement*>> users(holdings_.size());
  std::vector<const Statement*> work;
  for (const Statement& statement : llvm::reverse(function.body.statements)) {
    for (const uint32_t id : destinationsOf(statement)) {
      ++definitionCounts_[id];
      definitions_[id] = &statement;
    }
    if (derivationOf(statement) == Derivation::None) continue;
    work.push_back(&statement);
    for (const PtxOperand& operand : llvm::drop_begin(statement.operands)) {
      if (operand.is(OperandKind::Register)) users[operand.id].push_back(&statement);
    }
  }
  for (const Statement& statement : function.body.statements) {
    if (derivationOf(statement) != Derivation::None) continue;
    if (auto slot = slotLoadedBy(statement)) {
      for (const PtxOperand& target : elementsOf(statement.operands[0])) {
        if (target.is(OperandKind::Register)) holdings_[target.id] = join(holdings_[target.id], holdingOf(*slot));
        slot->second += statement.type()->bytes();
      }
      continue;
    }
    const bool givesNumber =
        isAmong(statement.opcode, {"mul", "mul24", "shl", "shr", "div", "rem", "bfe", "cvt", "popc"});
    const Holding result{statement.opcode == "neg" || statement.opcode == "not" ? Mixed
                         : givesNumber                                          ? Number
                                                                                : Unknown};
    for (const uint32_t id : destinationsOf(statement)) holdings_[id] = join(holdings_[id], result);
  }
  while (!work.empty()) {
    const Statement& statement = *work.back();
    work.pop_back();
    const uint32_t id = statement.operands[0].id;
    Holding result = resultOf(statement);
    const model::Type held = function.body.registers[id].type;
    if (result.isAddress() && held != model::types::i64 && (result.kind == Pointer || held != model::types::i32))
      result = {Mixed};
    const Holding joined = join(holdings_[id], result);
    if (std::exchange(holdings_[id], joined) != joined) llvm::append_range(work, users[id]);
  }
}

Holding Holdings::of(const PtxOperand& operand) const {
  if (operand.is(OperandKind::Register)) return holdings_[operand.id];
  if (const Variable* variable = module_->variableOf(function_->body, operand))
    return {variable->space == StateSpace::Shared ? SharedAddress : Pointer, variable->space};
  return {operand.is(OperandKind::Integer) && operand.value == 0 ? Null : Number};
}

const Statement* Holdings::soleDefinitionOf(const PtxOperand& operand) const {
  return operand.is(OperandKind::Register) && isDefinedOnce(operand.id) ? definitions_[operand.id] : nullptr;
}

Holding Holdings::resultOfConversion(const Statement& statement) const {
  const Holding source = of(statement.operands[1]);
  if (source.kind == Nothing) return source;
  if (statement.opcode == "cvt") return source.kind == SharedAddress ? source : Holding{Number};
  const bool isShared = statement.space() == StateSpace::Shared;
  const Holding::Kind from = isShared && !statement.has("to") ? SharedAddress : Pointer;
  return {isShared && statement.has("to") ? SharedAddress : Pointer,
          source.kind == from ? source.space : StateSpace::Generic};
}

Holding Holdings::resultOf(const Statement& statement) const {
  const auto at = [&](size_t index) { return of(statement.operands[index]); };
  switch (derivationOf(statement)) {
    case Derivation::Copy: return at(1).kind == Pointer && statement.type()->width != 64 ? Holding{Mixed} : at(1);
    case Derivation::Choice: return join(at(1), at(2));
    case Derivation::Conversion: return resultOfConversion(statement);
    case Derivation::Difference: return at(2).isAddress() ? Holding{Mixed} : sum(at(1), at(2));
    case Derivation::MultiplyAdd: return sum({Number}, at(3));
    case Derivation::Mask: return isAlignmentMask(statement.operands[2], *statement.type()) ? at(1) : Holding{Number};
    // Exclusive or also swaps two addresses, by their own.
    case Derivation::Flip:
      if (statement.opcode == "xor" && (at(1).kind == Pointer || at(2).kind == Pointer)) return {Mixed};
      [[fallthrough]];
    default: return sum(at(1), at(2));
  }
}

std::vector<size_t> Holdings::basesOf(const Statement& statement) const {
  switch (derivationOf(statement)) {
    case Derivation::None: return {};
    case Derivation::Choice: return {1, 2};
    case Derivation::MultiplyAdd: return {3};
    case Derivation::Sum:
    case Derivation::Flip: break;
    default: return {1};
  }
  const Holding first = of(statement.operands[1]);
  const Holding second = of(statement.operands[2]);
  if (first.isAddress() != second.isAddress()) return {first.isAddress() ? size_t{1} : 2};
  if (first.isNumber() != second.isNumber()) return {second.isNumber() ? size_t{1} : 2};
  return {1, 2};
}

std::optional<ConstantAddress> Holdings::constantAddressOf(const PtxOperand& operand) const {
  uint64_t offset = operand.is(OperandKind::Address) ? operand.value : 0;
  const PtxOperand* base = operand.is(OperandKind::Address) ? operand.elements.data() : &operand;
  for (int step = 0; step < longestChain; ++step) {
    if (const Variable* variable = module_->variableOf(function_->body, *base))
      return {{variable, offset + base->value}};
    const Statement* definition = soleDefinitionOf(*base);
    const Derivation derivation = definition != nullptr ? derivationOf(*definition) : Derivation::None;
    if (derivation == Derivation::Sum && definition->operands[2].is(OperandKind::Integer)) {
      offset += definition->operands[2].value;
    } else if (derivation != Derivation::Copy && derivation != Derivation::Conversion) {
      break;
    }
    base = &definition->operands[1];
  }
  return std::nullopt;
}

std::optional<Slot> Holdings::slotLoadedBy(const Statement& statement) const {
  if (structures_.empty() || statement.opcode != "ld" || statement.operands.size() < 2 || !statement.type())
    return std::nullopt;
  const auto address = constantAddressOf(statement.operands[1]);
  const auto structure = address ? structures_.find(address->first) : structures_.end();
  if (structure == structures_.end()) return std::nullopt;
  return Slot{structure->second, address->second};
}

}  // namespace turnstile::frontend::ir::ptx
