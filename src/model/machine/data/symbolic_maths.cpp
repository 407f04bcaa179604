#include "model/machine/data/symbolic_maths.h"

#include <fmt/core.h>

#include <algorithm>
#include <boost/container/small_vector.hpp>

#include "model/ir/output_test.h"
#include "model/machine/data/deferred_maths.h"

namespace turnstile::model {

std::optional<Value> SymbolicMaths::apply(Thread& thread, const Instruction& call) {
  const Native& native = program_.natives[call.x];
  const std::vector<TypedOperand>& arguments = listOf(call).inputs;
  const auto valueOf = [&](size_t index) { return read(thread, arguments[index].operand); };
  const bool testsOutput = native.name.starts_with(outputTest);
  if (testsOutput && !settings_.defersFloats) return Value::of(0);
  bool hasTerm = false;
  for (const TypedOperand& argument : arguments) {
    const Value value = read(thread, argument.operand);
    if (value.hasUndefinedBits() && testsOutput) return Value::of(0);
    if (value.hasUndefinedBits()) return value.isWhollyUndefined() ? value : Value::undefined();
    hasTerm |= value.isTerm();
  }
  if (!hasTerm) return std::nullopt;
  if (settings_.defersFloats) {
    boost::container::small_vector<Value, 4> held(arguments.size());
    const std::span<Value> values(held.data(), held.size());
    for (size_t i = 0; i < values.size(); ++i) values[i] = valueOf(i);
    if (!testsOutput) return deferCall(*this, call, values);
    proveOutputsEqual(*this, call, values);
    return Value::of(1);
  }
  if (native.isMultiplyAdd) return evaluator_.multiplyAdd(call.type, valueOf(0), valueOf(1), valueOf(2));
  if (program_.rules.floatsAreReals) return std::nullopt;
  if (native.conversion) return evaluator_.applyToFloat(*native.conversion, arguments[0].type, call.type, valueOf(0));
  const auto isTooOpen = [&](const TypedOperand& argument) {
    return hasTooManyValues(read(thread, argument.operand), argument.type);
  };
  if (settings_.data != Data::Symbolic || std::ranges::none_of(arguments, isTooOpen)) return std::nullopt;
  return approximate(thread, call);
}

// A split on an integer argument is exact, but one on each element of a buffer would never end.
bool SymbolicMaths::hasTooManyValues(Value value, Type type) {
  if (!value.isTerm() || type.isExact()) return false;
  return type.kind == Type::Kind::Float || prover_.mentionsElement(state_.path, value.term(), 1);
}

Value SymbolicMaths::approximate(Thread& thread, const Instruction& call) {
  record_.approximatedMaths = true;
  std::string name = approximationMark + program_.natives[call.x].name;
  for (const TypedOperand& argument : listOf(call).inputs) {
    const Value value = read(thread, argument.operand);
    name += fmt::format(" {}{}", value.isTerm() ? "#" : "", value.bits);
  }
  const Value result = evaluator_.variable(call.type, name);
  prover_.markAsElement(result.term());
  return result;
}

}  // namespace turnstile::model
