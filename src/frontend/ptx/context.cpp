#include "frontend/ptx/context.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "frontend/emit/numbers.h"
#include "frontend/ptx/table.h"

namespace turnstile::frontend::ir::ptx {
namespace {

using Kind = PtxOperand::Kind;
using model::MemoryOrder;
using model::Scope;

constexpr auto scopes = std::to_array<Named<Scope>>({
    {"cta", Scope::Block},
    {"cluster", Scope::Cluster},
    {"gpu", Scope::Device},
    {"gl", Scope::Device},
    {"sys", Scope::System},
});

constexpr auto orders = std::to_array<Named<MemoryOrder>>({
    {"relaxed", MemoryOrder::Relaxed},
    {"acquire", MemoryOrder::Acquire},
    {"release", MemoryOrder::Release},
    {"acq_rel", MemoryOrder::AcquireRelease},
    {"sc", MemoryOrder::AcquireRelease},
});

// They change only the speed.
void dropCacheHints(Statement& statement) {
  std::erase_if(statement.modifiers, [](std::string_view modifier) {
    return isAmong(modifier,
                   {"L1::evict_normal", "L1::evict_unchanged", "L1::evict_first", "L1::evict_last", "L1::no_allocate",
                    "L2::evict_normal", "L2::evict_first", "L2::evict_last", "L2::64B", "L2::128B", "L2::256B"});
  });
  if (std::erase(statement.modifiers, "L2::cache_hint") != 0 && !statement.operands.empty())
    statement.operands.pop_back();
}

bool isShared(StateSpace space) { return space == StateSpace::Shared || space == StateSpace::SharedCluster; }

}  // namespace

Context::Context(Emitter& emitter, Environment& environment, const Body& body, Scalars given)
    : out(emitter), environment_(&environment), body_(&body), registers_(std::move(given)) {
  for (size_t id = registers_.size(); id < body.registers.size(); ++id)
    registers_.push_back({out.undefined(body.registers[id].name), body.registers[id].type});
  for (size_t id = 0; id < body.labels.size(); ++id) labels_.push_back(out.newLabel());
  for (const Statement& each : body.statements) {
    if (each.opcode != "wgmma" || each.operands.size() < 2) continue;
    for (const PtxOperand& factor : each.operands[1].elements) {
      if (factor.is(Kind::Register) && !tokens_.contains(factor.id)) tokens_[factor.id] = copyOf(out.word(1));
    }
  }
}

void Context::lower(const Statement& next, const std::function<void()>& lowering) {
  statement = next;
  dropCacheHints(statement);
  const model::Label skip = out.newLabel();
  site_ = model::raw(skip) + 1;
  out.attempt([&] {
    if (statement.guard) out.jumpUnless(read(*statement.guard, types::boolean).operand, skip);
    lowering();
  });
  out.place(skip);
}

void Context::lowerByTable() { statement.required(selectInstruction(statement))(*this); }

Operand Context::copyOf(Operand value) {
  const Operand copy = out.newRegister();
  out.move(copy, value);
  return copy;
}

const PtxOperand& Context::operand(size_t index) const {
  statement.require(index < operandCount());
  return statement.operands[index];
}

Scalar Context::fit(Scalar value, Type to) {
  if (value.type == to) return value;
  if (to == types::boolean) return out.isNonZero(value);
  // The engine's registers have no type, so the same bits need no instruction.
  const Scalar bits{value.operand, types::bits(value.type.width)};
  const Type width = types::bits(to.width);
  const bool extendsSign = statement.isSigned() && value.type != types::boolean;
  return {(extendsSign ? out.castSigned(bits, width) : out.castUnsigned(bits, width)).operand, to};
}

std::optional<Scalar> Context::registerOf(const PtxOperand& source) const {
  if (!source.is(Kind::Register) || source.isNegated || !source.selector.empty()) return std::nullopt;
  return registers_[source.id];
}

Scalar Context::read(const PtxOperand& source, Type as) {
  if (source.isNegated) {
    statement.require(as == types::boolean);
    PtxOperand plain = source;
    plain.isNegated = false;
    return out.invert(read(plain, as));
  }
  switch (source.kind) {
    case Kind::Register: return fit(statement.required(registerOf(source)), as);
    case Kind::Integer:
    case Kind::Single:
    case Kind::Double: return readLiteral(source, as);
    case Kind::Variable:
    case Kind::Symbol: return fit(readSymbol(source), as);
    case Kind::Vector: statement.require(source.elements.size() == 1); return read(source.elements[0], as);
    default: statement.refuse();
  }
}

// A float takes the width of its use.
Scalar Context::readLiteral(const PtxOperand& literal, Type as) {
  if (literal.is(Kind::Integer)) {
    statement.require(!isFloat(as) || literal.value == 0);
    return out.ofBits(as, as == types::boolean && literal.value != 0 ? 1 : literal.value);
  }
  statement.require(as.width >= 32);
  return out.ofBits(as, floatLiteralAs(literal, as.width));
}

// The value of a variable's name is its address in its own state space.
Scalar Context::readSymbol(const PtxOperand& symbol) {
  if (const auto place = environment_->placeOf(symbol)) {
    const Scalar pointer{out.advance(place->pointer, static_cast<int64_t>(symbol.value)), types::pointer};
    return isShared(place->space) ? narrowPointer(out, pointer) : pointer;
  }
  statement.require(symbol.name.starts_with('%') && symbol.value == 0);
  const std::string name = fmt::format("{}{}{}", symbol.name, symbol.selector.empty() ? "" : ".", symbol.selector);
  if (const auto special = findSpecialRegister(name)) return (*special)(*this);
  statement.refuse();
}

Scalars Context::readVector(const PtxOperand& source, Type as) {
  if (!source.is(Kind::Vector)) return {read(source, as)};
  Scalars values;
  values.reserve(source.elements.size());
  for (const PtxOperand& element : source.elements) values.push_back(read(element, as));
  return values;
}

uint64_t Context::immediate(size_t index) { return statement.required(out.bitsOf(read(index, types::i64).operand)); }

void Context::write(const PtxOperand& target, Scalar value) {
  if (target.is(Kind::Sink)) return;
  if (target.is(Kind::Vector) && target.elements.size() == 1) return write(target.elements[0], value);
  const Scalar held = statement.required(registerOf(target));
  statement.require(held.operand.isRegister());
  // The engine reports the use of a token that is in flight, and any other is true.
  if (const auto token = tokens_.find(target.id); token != tokens_.end())
    out.check(token->second, ViolationKind::DataRace, {"a register of A is in use"});
  out.move(held.operand, fit(value, held.type).operand);
}

// A variable holds its token in place of its value, so the two are equal.
Scalar Context::tokenOf(const PtxOperand& factor) {
  return factor.is(Kind::Register) && environment_->variableOf(factor) ? read(factor, types::i32)
                                                                       : out.constant(types::i32, 1);
}

void Context::own(const PtxOperand& factor, Operand token) {
  if (!factor.is(Kind::Register)) return;
  if (const auto variable = environment_->variableOf(factor)) return out.store(types::i32, *variable, token);
  out.move(tokens_.at(factor.id), token);
}

void Context::writeVector(size_t index, Scalars values) {
  const PtxOperand& target = operand(index);
  statement.require(values.size() == (target.is(Kind::Vector) ? target.elements.size() : 1));
  if (values.size() == 1) return write(target, values[0]);
  for (Scalar& value : values) value.operand = copyOf(value.operand);
  for (size_t i = 0; i < values.size(); ++i) write(target.elements[i], values[i]);
}

void Context::writePair(size_t index, Scalar first, Scalar second) {
  const PtxOperand& target = operand(index);
  if (!target.is(Kind::Pair)) return write(target, first);
  write(target.elements[0], first);
  write(target.elements[1], second);
}

Place Context::placeAt(const PtxOperand& address, StateSpace space) {
  const PtxOperand& base = address.elements[0];
  const auto distance = static_cast<int64_t>(address.value);
  if (const auto place = base.is(Kind::Register) ? environment_->placeIn(base, space) : environment_->placeOf(base))
    return {out.advance(place->pointer, distance), place->space};
  const Scalar value = base.is(Kind::Integer) ? read(base, types::pointer) : statement.required(registerOf(base));
  statement.require(!isFloat(value.type));
  // The base alone may lie outside the variable, as after `add r, array, -4`.
  if (isShared(space))
    return {widenPointer(out, distance == 0 ? value : out.apply(Arithmetic::Add, value, distance),
                         space == StateSpace::SharedCluster)
                .operand};
  statement.require(value.type == types::pointer);
  return {out.advance(copyOf(value.operand), distance)};  // a load may overwrite the register of its own address
}

Operand Context::address(size_t index, StateSpace space) {
  statement.require(operand(index).is(Kind::Address) && operand(index).elements.size() == 1);
  return placeAt(operand(index), space).pointer;
}

// The access itself finds fault with a pointer to the host's memory or to nothing.
Operand Context::addressInItsSpace(size_t index, StateSpace space) {
  statement.require(operand(index).is(Kind::Address) && operand(index).elements.size() == 1);
  const Place place = placeAt(operand(index), space);
  const Operand pointer = place.pointer;
  if (place.space == space) return pointer;
  const auto exclude = [&](std::initializer_list<model::Space> spaces) {
    const Scalar actual{out.inspect(model::ObjectProperty::Space, pointer), types::i64};
    for (const model::Space other : spaces) {
      out.check(out.test(Comparison::NotEqual, actual, model::raw(other)).operand, ViolationKind::InvalidPointer,
                literally(fmt::format("the address of `{}` is in another state space", statement.text)));
    }
  };
  using enum model::Space;
  // An address of 32 bits can lead nowhere else.
  const auto base = registerOf(operand(index).elements[0]);
  if (isShared(space) && (!base || base->type == types::pointer)) exclude({Private, Device, Unified, Constant});
  if (space == StateSpace::Global) exclude({Private, Shared});
  return pointer;
}

Context::TensorAddress Context::tensorAddress(size_t index) {
  const PtxOperand& given = operand(index);
  statement.require(given.is(Kind::Address) && given.elements.size() == 2);
  return {placeAt(given, StateSpace::Generic).pointer, readVector(given.elements[1], types::i32)};
}

model::Ordering Context::ordering(MemoryOrder byDefault) const {
  return {statement.modifierOf(scopes).value_or(Scope::Device), statement.modifierOf(orders).value_or(byDefault)};
}

bool Context::namesOrder() const { return statement.modifierOf(orders).has_value(); }

Scalar Context::lane() { return out.apply(Arithmetic::And, locate(model::Coordinate::Rank), lanesPerWarp - 1); }

Operand Context::members(size_t index, int64_t form) {
  const Scalar lanes = out.castUnsigned(read(index, types::i32), types::i64);
  return out.apply(Arithmetic::Or, lanes, form << lanesPerWarp).operand;
}

Scalar Context::callRuntime(const std::string& name, Scalars arguments) {
  const RuntimeFunction function = statement.required(environment_->runtimeFunction(std::string(runtimePrefix) + name));
  statement.require(function.parameters.size() == arguments.size() && function.results.size() <= 1);
  for (size_t i = 0; i < arguments.size(); ++i) arguments[i] = fit(arguments[i], function.parameters[i]);
  const auto results = out.call(out.program().address(function.id), operandsOf(arguments),
                                static_cast<uint32_t>(function.results.size()));
  return results.empty() ? out.constant(types::i32, 0) : Scalar{results[0], function.results[0]};
}

bool Context::callRuntimeInstruction() {
  std::string name(statement.opcode);
  for (const std::string_view modifier : statement.modifiers)
    name += fmt::format(".{}", modifier == "shared::cta" ? "shared" : modifier);
  std::ranges::replace(name, '.', '_');
  const auto function = environment_->runtimeFunction(std::string(runtimePrefix) + name);
  if (!function) return false;
  const size_t first = function->results.size();
  statement.require(operandCount() == first + function->parameters.size());
  Scalars arguments;
  for (size_t i = first; i < operandCount(); ++i) {
    arguments.push_back(operand(i).is(Kind::Address) ? Scalar{address(i), types::pointer}
                                                     : read(i, function->parameters[i - first]));
  }
  const Scalar result = callRuntime(name, arguments);
  if (first != 0) write(0, result);
  return true;
}

}  // namespace turnstile::frontend::ir::ptx
