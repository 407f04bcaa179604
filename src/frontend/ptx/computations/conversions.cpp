// PTX's `cvt`. The type of the result comes before that of the source.
#include <array>

#include "frontend/ptx/computations/float_formats.h"
#include "frontend/ptx/computations/roundings.h"
#include "frontend/ptx/table.h"

namespace turnstile::frontend::ir::ptx {
namespace {

constexpr auto roundingsToInteger =
    std::to_array<Named<std::string_view>>({{"rni", "rint"}, {"rzi", "trunc"}, {"rmi", "floor"}, {"rpi", "ceil"}});

struct Integer {
  model::Type type;
  bool isSigned;
};

Integer integerNamed(const Statement& statement, std::string_view name) {
  return {statement.required(typeNamed(name)), name.starts_with('s')};
}

// A register that is wider than the type gets the value extended by the type's own sign.
Scalar extended(Emitter& out, Scalar value, Integer from) {
  return from.isSigned ? out.castSigned(value, types::i64) : out.castUnsigned(value, types::i64);
}

Scalar saturated(Emitter& out, Scalar wide, bool isSigned, Integer to) {
  const Scalar highest = out.ofBits(types::i64, to.type.mask() >> (to.isSigned ? 1 : 0));
  const Scalar lowest = to.isSigned ? out.invert(highest) : out.constant(types::i64, 0);
  const Scalar capped = out.pick(out.test(Comparison::LessUnsigned, highest, wide), highest, wide);
  if (!isSigned) return capped;
  const Scalar negative = out.pick(out.test(Comparison::Less, wide, lowest), lowest, wide);
  return out.pick(out.test(Comparison::Less, wide, 0), negative, capped);
}

Scalar readNumber(Context& context, size_t index, std::string_view name) {
  if (const auto format = floatFormatNamed(name)) {
    context.statement.require(format->elements == 1);
    const Scalar number = readFloats(context, index, *format)[0];
    const auto rounding = context.statement.modifierOf(roundingsToInteger);
    return rounding ? callMaths(context, *rounding, {number}) : number;
  }
  const Integer from = integerNamed(context.statement, name);
  return extended(context.out, context.read(index, from.type), from);
}

Scalar toFloats(Context& context, const FloatFormat& to, std::string_view source) {
  Emitter& out = context.out;
  context.statement.allowOnly("rn rz rm rp rni rzi rmi rpi ftz sat relu satfinite");
  Scalars numbers;
  for (size_t index = to.elements; index > 0; --index) {  // the first source goes to the upper half
    const Scalar number = readNumber(context, index, source);
    // A double holds an integer of 32 bits exactly.
    const bool wouldRoundTwice = !isFloat(number.type) && to.encoding && source.ends_with("64");
    const model::Type type = to.encoding ? types::f64 : to.number;
    if (roundsInOneDirection(context.statement) || wouldRoundTwice) {
      numbers.push_back(convertRounded(context, number, source.starts_with('s'), to));
    } else if (isFloat(number.type)) {
      numbers.push_back(number);
    } else {
      numbers.push_back(source.starts_with('s') ? out.castSigned(number, type) : out.castUnsigned(number, type));
    }
  }
  return packFloats(context, numbers, to);
}

Scalar toInteger(Context& context, Integer to, std::string_view source) {
  Emitter& out = context.out;
  context.statement.allowOnly("rni rzi rmi rpi ftz sat");
  std::erase(context.statement.modifiers, "rzi");  // as the engine converts
  const Scalar number = readNumber(context, 1, source);
  if (isFloat(number.type)) {
    const Integer word{to.type.width == 64 ? types::i64 : types::i32, to.isSigned};
    const Scalar whole = out.truncateFloat(number, word.type, to.isSigned, Emitter::Truncation::OfNvidia);
    return to.type == word.type ? extended(out, whole, word)
                                : saturated(out, extended(out, whole, word), to.isSigned, to);
  }
  if (context.statement.has("sat")) return saturated(out, number, source.starts_with('s'), to);
  return extended(out, out.castUnsigned(number, to.type), to);
}

Scalar toTensorFloat(Context& context) {
  context.statement.allowOnly("tf32 rna rn rz relu satfinite");
  return limited(context, roundToTensorFloat(context, context.read(1, types::f32)), 0x1.FFCp127);
}

// Two integers, each cut to a few bits, go below the low bits of a third operand.
void lowerPacking(Context& context) {
  Emitter& out = context.out;
  const Statement& statement = context.statement;
  statement.require(statement.modifiers.size() >= 3 && statement.modifiers[0] == "sat" &&
                    matches(statement.modifiers[1], {"[su]@(2|4|8|16)"}));
  const Integer to{types::bits(*parseNumber<unsigned>(statement.modifiers[1].substr(1))),
                   statement.modifiers[1][0] == 's'};
  const auto part = [&](size_t index) {
    return out.castUnsigned(saturated(out, out.castSigned(context.read(index, types::i32), types::i64), true, to),
                            to.type);
  };
  Scalars parts{part(2), part(1)};
  if (to.type.width != 16) parts.push_back(context.read(3, types::i32));
  context.write(0, out.repack(parts, {types::i32})[0]);
}

void lowerConversion(Context& context) {
  Statement& statement = context.statement;
  // Programs also write `.satfinite` before the rounding, or last.
  if (statement.has("rn") && std::erase(statement.modifiers, "satfinite") != 0)
    statement.modifiers.insert(std::ranges::find(statement.modifiers, "rn") + 1, "satfinite");
  if (context.callRuntimeInstruction()) return;
  if (statement.has("tf32")) return context.write(0, toTensorFloat(context));
  const std::vector<std::string_view> names = statement.typeNames();
  statement.require(names.size() == 2);
  const auto format = floatFormatNamed(names[0]);
  context.write(0, format ? toFloats(context, *format, names[1])
                          : toInteger(context, integerNamed(statement, names[0]), names[1]));
}

constexpr auto instructions = std::to_array<Named<Lowering>>({{"cvt", lowerConversion}, {"cvt.pack", lowerPacking}});

}  // namespace

Family conversionFamily() { return {.instructions = instructions}; }

}  // namespace turnstile::frontend::ir::ptx
