#include "frontend/ptx/computations/roundings.h"

#include <fmt/core.h>
#include <llvm/ADT/APFloat.h>

#include <cmath>

namespace turnstile::frontend::ir::ptx {
namespace {

using llvm::APFloat;
using llvm::RoundingMode;

constexpr auto directions = std::to_array<Named<RoundingMode>>(
    {{"rz", RoundingMode::TowardZero}, {"rm", RoundingMode::TowardNegative}, {"rp", RoundingMode::TowardPositive}});

RoundingMode roundingOf(const Statement& statement) {
  return statement.modifierOf(directions)
      .value_or(statement.has("rna") ? RoundingMode::NearestTiesToAway : RoundingMode::NearestTiesToEven);
}

const llvm::fltSemantics& semanticsOf(Type type) {
  return type == types::f32 ? APFloat::IEEEsingle() : APFloat::IEEEdouble();
}
APFloat numberOf(Type type, uint64_t bits) { return {semanticsOf(type), llvm::APInt(type.width, bits)}; }
uint64_t bitsOf(const APFloat& number) { return number.bitcastToAPInt().getZExtValue(); }

APFloat converted(APFloat number, const llvm::fltSemantics& to, RoundingMode rounding) {
  bool losesDigits = false;
  number.convert(to, rounding, &losesDigits);
  return number;
}

// The square of the nearest root is exact in twice the precision, and tells on which side that root lies.
APFloat squareRoot(Type type, uint64_t bits, RoundingMode rounding) {
  APFloat root = numberOf(type, encodeFloat(type, std::sqrt(decodeFloat(type, bits))));
  const APFloat wide = converted(root, APFloat::IEEEquad(), rounding);
  const APFloat::cmpResult side = (wide * wide).compare(converted(numberOf(type, bits), APFloat::IEEEquad(), rounding));
  const bool roundsUp = rounding == RoundingMode::TowardPositive;
  if (side == (roundsUp ? APFloat::cmpLessThan : APFloat::cmpGreaterThan)) root.next(!roundsUp);
  return root;
}

APFloat compute(std::string_view opcode, Type type, RoundingMode rounding, std::span<const uint64_t> bits) {
  if (opcode == "sqrt") return squareRoot(type, bits[0], rounding);
  APFloat result = numberOf(type, opcode == "rcp" ? encodeFloat(type, 1) : bits[0]);
  const APFloat last = numberOf(type, bits.back());
  if (opcode == "add") result.add(last, rounding);
  if (opcode == "sub") result.subtract(last, rounding);
  if (opcode == "mul") result.multiply(last, rounding);
  if (opcode == "div" || opcode == "rcp") result.divide(last, rounding);
  if (opcode == "fma" || opcode == "mad") result.fusedMultiplyAdd(numberOf(type, bits[1]), last, rounding);
  return result;
}

Scalar roundTo(Context& context, Scalar value, bool isSigned, const llvm::fltSemantics& precision, Type result) {
  const RoundingMode rounding = roundingOf(context.statement);
  const Type from = value.type;
  const std::string name =
      fmt::format("{}{} rounded to {} bits, {}",
                  isFloat(from) ? 'f'
                  : isSigned    ? 's'
                                : 'u',
                  from.width, APFloat::semanticsSizeInBits(precision), llvm::spell(rounding).str());
  const bool isBrain = &precision == &APFloat::BFloat();
  return context.out.callPure(
      name + (isBrain ? ", as bfloat16" : ""), result, {value}, [=, &precision](std::span<const uint64_t> bits) {
        APFloat number = isFloat(from) ? converted(numberOf(from, bits[0]), precision, rounding) : APFloat(precision);
        if (!isFloat(from)) number.convertFromAPInt(llvm::APInt(from.width, bits[0]), isSigned, rounding);
        return bitsOf(converted(number, semanticsOf(result), rounding));
      });
}

}  // namespace

bool roundsInOneDirection(const Statement& statement) { return statement.modifierOf(directions).has_value(); }

Scalar computeRounded(Context& context, const Scalars& operands) {
  const std::string opcode(context.statement.opcode);
  const RoundingMode rounding = roundingOf(context.statement);
  const Type type = operands[0].type;
  return context.out.callPure(
      fmt::format("{}(f{}), {}", opcode, type.width, llvm::spell(rounding).str()), type, operands,
      [=](std::span<const uint64_t> bits) { return bitsOf(compute(opcode, type, rounding, bits)); });
}

Scalar convertRounded(Context& context, Scalar value, bool isSigned, const FloatFormat& to) {
  const llvm::fltSemantics& ofShort = to.encoding == ShortFloat::Half ? APFloat::IEEEhalf() : APFloat::BFloat();
  return roundTo(context, value, isSigned, to.encoding ? ofShort : semanticsOf(to.number), to.number);
}

Scalar roundToTensorFloat(Context& context, Scalar value) {
  return roundTo(context, value, false, APFloat::FloatTF32(), types::f32);
}

}  // namespace turnstile::frontend::ir::ptx
