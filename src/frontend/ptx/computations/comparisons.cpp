// PTX's comparisons and tests.
#include <array>
#include <cmath>

#include "frontend/ptx/computations/float_formats.h"
#include "frontend/ptx/table.h"

namespace turnstile::frontend::ir::ptx {
namespace {

// The outcomes for which a relation holds.
enum Outcome : uint8_t { Below = 1, Same = 2, Above = 4, Unordered = 8 };

constexpr auto relations = std::to_array<Named<int>>({
    {"eq", Same},
    {"ne", Below | Above},
    {"lt", Below},
    {"lo", Below},
    {"le", Below | Same},
    {"ls", Below | Same},
    {"gt", Above},
    {"hi", Above},
    {"ge", Above | Same},
    {"hs", Above | Same},
    {"num", Below | Same | Above},
    {"equ", Unordered | Same},
    {"neu", Unordered | Below | Above},
    {"ltu", Unordered | Below},
    {"leu", Unordered | Below | Same},
    {"gtu", Unordered | Above},
    {"geu", Unordered | Above | Same},
    {"nan", Unordered},
});

constexpr auto connectives =
    std::to_array<Named<Arithmetic>>({{"and", Arithmetic::And}, {"or", Arithmetic::Or}, {"xor", Arithmetic::Xor}});

Scalar holds(Emitter& out, int outcomes, Scalar left, Scalar right, bool isUnsigned) {
  if ((outcomes & Unordered) != 0) return out.invert(holds(out, ~outcomes & 7, left, right, isUnsigned));
  const auto either = [&](int first, int second) {
    return out.apply(Arithmetic::Or, holds(out, first, left, right, isUnsigned),
                     holds(out, second, left, right, isUnsigned));
  };
  switch (outcomes) {
    case Same: return out.test(Comparison::Equal, left, right);
    case Below: return out.test(isUnsigned ? Comparison::LessUnsigned : Comparison::Less, left, right);
    case Below | Same: return out.test(isUnsigned ? Comparison::LessEqualUnsigned : Comparison::LessEqual, left, right);
    case Above:
    case Above | Same: return holds(out, outcomes ^ (Above | Below), right, left, isUnsigned);
    case Below | Above: return isFloat(left.type) ? either(Below, Above) : out.test(Comparison::NotEqual, left, right);
    default: return either(Below | Same, Above);
  }
}

// `set` writes 1.0 or all ones.
Scalar asNumbers(Context& context, const Scalars& conditions) {
  Emitter& out = context.out;
  const std::string_view name = context.statement.typeNames().front();
  const auto format = floatFormatNamed(name);
  const model::Type whole = format ? format->whole() : context.statement.required(typeNamed(name));
  const model::Type type = format ? format->number : types::bits(whole.width / conditions.size());
  Scalars numbers;
  for (const Scalar condition : conditions)
    numbers.push_back(out.pick(condition, out.constant(type, format ? 1 : -1), out.constant(type, 0)));
  return format ? packFloats(context, numbers, *format) : out.repack(numbers, {whole})[0];
}

// `setp` has a second destination, for the opposite or for the upper half of a pair.
void lowerComparison(Context& context) {
  Emitter& out = context.out;
  const Statement& statement = context.statement;
  statement.allowOnly("eq ne lt lo le ls gt hi ge hs num equ neu ltu leu gtu geu nan and or xor ftz");
  statement.require(!statement.typeNames().empty());
  const std::string_view source = statement.typeNames().back();
  const auto format = floatFormatNamed(source);
  const auto read = [&](size_t index) {
    return format ? readFloats(context, index, *format)
                  : Scalars{context.read(index, statement.required(typeNamed(source)))};
  };
  const Scalars left = read(1);
  const Scalars right = read(2);
  const int outcomes = statement.required(statement.modifierOf(relations));
  Scalars conditions;
  for (size_t i = 0; i < left.size(); ++i)
    conditions.push_back(holds(out, outcomes, left[i], right[i], !format && !source.starts_with('s')));
  const bool setsPredicates = statement.opcode == "setp";
  if (setsPredicates && conditions.size() == 1) conditions.push_back(out.invert(conditions[0]));
  if (const auto connective = statement.modifierOf(connectives)) {
    for (Scalar& condition : conditions) condition = out.apply(*connective, condition, context.read(3, types::boolean));
  }
  if (setsPredicates) return context.writePair(0, conditions[0], conditions[1]);
  context.write(0, asNumbers(context, conditions));
}

// Zero counts as normal.
void lowerClassTest(Context& context) {
  Emitter& out = context.out;
  const Statement& statement = context.statement;
  const Type type = context.type();
  statement.require(isFloat(type) && statement.modifiers.size() == 2);
  const Scalar size = callMaths(context, "fabs", {context.read(1, type)});
  const auto number = [&](double value) { return out.ofBits(type, encodeFloat(type, value)); };
  const Scalar isFinite = out.test(Comparison::Less, size, number(HUGE_VAL));
  const Scalar isTiny = out.test(Comparison::Less, size, number(type == types::f32 ? 0x1p-126 : 0x1p-1022));
  const Scalar isSubnormal = out.apply(Arithmetic::And, isTiny, out.test(Comparison::NotEqual, size, 0));
  context.write(0, statement.required(statement.modifierOf(std::to_array<Named<Scalar>>({
                       {"finite", isFinite},
                       {"infinite", out.test(Comparison::Equal, size, number(HUGE_VAL))},
                       {"number", out.test(Comparison::Equal, size, size)},
                       {"notanumber", out.test(Comparison::NotEqual, size, size)},
                       {"normal", out.apply(Arithmetic::And, isFinite, out.invert(isSubnormal))},
                       {"subnormal", isSubnormal},
                   }))));
}

void lowerSelectBySign(Context& context) {
  Emitter& out = context.out;
  const Statement& statement = context.statement;
  statement.allowOnly("ftz");
  const Scalar selector = isFloat(context.type()) ? readFloats(context, 3, {})[0] : context.read(3, types::i32);
  const Type type = statement.required(typeNamed(statement.typeNames().front()));
  const Scalar isFirst = out.test(Comparison::LessEqual, out.constant(selector.type, 0), selector);
  context.write(0, out.pick(isFirst, context.read(1, type), context.read(2, type)));
}

constexpr auto instructions = std::to_array<Named<Lowering>>({
    {"set", lowerComparison},
    {"setp", lowerComparison},
    {"slct", lowerSelectBySign},
    {"testp", lowerClassTest},
});

}  // namespace

Family comparisonFamily() { return {.instructions = instructions}; }

}  // namespace turnstile::frontend::ir::ptx
