#include "frontend/emit/numbers.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace turnstile::frontend::ir {
namespace {

using model::Type;

struct Encoding {
  const char* name;
  int fractionBits;
  int bias;

  [[nodiscard]] uint64_t infinity() const { return static_cast<uint64_t>((2 * bias) + 1) << fractionBits; }
};

constexpr uint64_t signBit = 0x8000;
const model::Native resizing{.conversion = prover::FloatConversion::Resize};

Encoding encodingOf(ShortFloat format) {
  return format == ShortFloat::Half ? Encoding{"half", 10, 15} : Encoding{"bfloat16", 7, 127};
}

double decode(Encoding encoding, uint64_t bits) {
  const uint64_t magnitude = bits & (signBit - 1);
  const int exponent = std::max(static_cast<int>(magnitude >> encoding.fractionBits), 1);
  const uint64_t significand = magnitude - (static_cast<uint64_t>(exponent - 1) << encoding.fractionBits);
  double value = std::ldexp(static_cast<double>(significand), exponent - encoding.bias - encoding.fractionBits);
  if (magnitude == encoding.infinity()) value = std::numeric_limits<double>::infinity();
  if (magnitude > encoding.infinity()) value = std::numeric_limits<double>::quiet_NaN();
  return (bits & signBit) != 0 ? -value : value;
}

// To nearest, ties to even. A significand that rounds up carries into the exponent.
uint64_t encode(Encoding encoding, double value) {
  const uint64_t sign = std::signbit(value) ? signBit : 0;
  if (std::isnan(value)) return signBit - 1;
  if (std::isinf(value)) return sign | encoding.infinity();
  const int exponent = std::max(std::ilogb(value), 1 - encoding.bias);
  const double significand = std::nearbyint(std::ldexp(std::fabs(value), encoding.fractionBits - exponent));
  const uint64_t scale = static_cast<uint64_t>(exponent + encoding.bias - 1) << encoding.fractionBits;
  return sign | std::min(scale + static_cast<uint64_t>(significand), encoding.infinity());
}

__extension__ using Wide = unsigned __int128;
__extension__ using SignedWide = __int128;

Wide evaluate(Arithmetic operation, Wide left, Wide right) {
  const auto signedLeft = static_cast<SignedWide>(left);
  const auto signedRight = static_cast<SignedWide>(right);
  const auto shift = static_cast<unsigned>(right % 128);
  switch (operation) {
    case Arithmetic::Add: return left + right;
    case Arithmetic::Subtract: return left - right;
    case Arithmetic::Multiply: return left * right;
    case Arithmetic::And: return left & right;
    case Arithmetic::Or: return left | right;
    case Arithmetic::Xor: return left ^ right;
    case Arithmetic::ShiftLeft: return left << shift;
    case Arithmetic::ShiftRight: return static_cast<Wide>(signedLeft >> shift);
    case Arithmetic::ShiftRightUnsigned: return left >> shift;
    default: break;
  }
  if (right == 0) return 0;  // reported before the call
  if (operation == Arithmetic::DivideUnsigned) return left / right;
  if (operation == Arithmetic::RemainderUnsigned) return left % right;
  if (signedRight == -1) return operation == Arithmetic::Divide ? -left : 0;
  return static_cast<Wide>(operation == Arithmetic::Divide ? signedLeft / signedRight : signedLeft % signedRight);
}

// In place of a native call, so that each bit stays initialised or not by itself: packed bit-fields depend on that.
Scalars shiftHalves(Emitter& out, Arithmetic operation, const Scalars& value, int64_t count) {
  if (count == 0) return value;
  const bool isLeft = operation == Arithmetic::ShiftLeft;
  const Scalar giver = value[isLeft ? 0 : 1];
  const Scalar taker = value[isLeft ? 1 : 0];
  const Scalar filling =
      operation == Arithmetic::ShiftRight ? out.apply(operation, giver, 63) : out.constant(types::i64, 0);
  const Scalar moved = out.apply(operation, giver, count % 64);
  Scalars halves{filling, moved};
  if (count < 64) {
    const Scalar kept = out.apply(isLeft ? operation : Arithmetic::ShiftRightUnsigned, taker, count);
    const Scalar carried =
        out.apply(isLeft ? Arithmetic::ShiftRightUnsigned : Arithmetic::ShiftLeft, giver, 64 - count);
    halves = {moved, out.apply(Arithmetic::Or, kept, carried)};
  }
  return isLeft ? halves : Scalars{halves[1], halves[0]};
}

}  // namespace

double decodeShortFloat(ShortFloat format, uint64_t bits) { return decode(encodingOf(format), bits); }

uint64_t encodeShortFloat(ShortFloat format, double value) { return encode(encodingOf(format), value); }

Scalar widenShortFloat(Emitter& out, ShortFloat format, Scalar encoding) {
  if (format == ShortFloat::Brain)
    return out.reinterpret(out.apply(Arithmetic::ShiftLeft, out.castUnsigned(encoding, types::i32), 16), types::f32);
  const Encoding layout = encodingOf(format);
  return out.callPure(
      fmt::format("{} to float", layout.name), types::f32, {encoding},
      [layout](auto bits) { return encodeFloat(types::f32, decode(layout, bits[0])); }, resizing);
}

Scalar roundToShortFloat(Emitter& out, ShortFloat format, Scalar value) {
  const Encoding layout = encodingOf(format);
  const Type type = value.type;
  return out.callPure(
      fmt::format("{} to {}", type == types::f32 ? "float" : "double", layout.name), types::i16, {value},
      [layout, type](auto bits) { return encode(layout, decodeFloat(type, bits[0])); },
      format == ShortFloat::Half ? resizing : model::Native{});
}

Scalars extendToWide(Emitter& out, const Scalars& value, Type highType, bool isSigned) {
  const auto resize = [&](Scalar part, Type type) {
    return isSigned ? out.castSigned(part, type) : out.castUnsigned(part, type);
  };
  const Scalar low = resize(value[0], types::i64);
  if (value.size() == 2) return {low, resize(value[1], highType)};
  return {low, isSigned ? resize(out.apply(Arithmetic::ShiftRight, low, 63), highType) : out.constant(highType, 0)};
}

Scalars computeWide(Emitter& out, Arithmetic operation, const Scalars& left, const Scalars& right) {
  if (operation == Arithmetic::And || operation == Arithmetic::Or || operation == Arithmetic::Xor) {
    return {out.apply(operation, left[0], right[0]), out.apply(operation, left[1], right[1])};
  }
  const bool dividesSigned = operation == Arithmetic::Divide || operation == Arithmetic::Remainder;
  const bool isSigned = dividesSigned || operation == Arithmetic::ShiftRight;
  const Scalars first = extendToWide(out, left, types::i64, isSigned);
  if (const auto count = out.bitsOf(right[0].operand); count && *count < 128 && operation >= Arithmetic::ShiftLeft) {
    const Scalars shifted = shiftHalves(out, operation, first, static_cast<int64_t>(*count));
    return {shifted[0], out.castUnsigned(shifted[1], left[1].type)};
  }
  const Scalars second = extendToWide(out, right, types::i64, isSigned);
  if (dividesSigned || operation == Arithmetic::DivideUnsigned || operation == Arithmetic::RemainderUnsigned) {
    out.check(out.isNonZero(out.apply(Arithmetic::Or, second[0], second[1])).operand, ViolationKind::DivisionByZero,
              {"the divisor is zero"});
  }
  const auto half = [&](unsigned shift, Type type) {
    return out.callPure(fmt::format("bits {}-{} of wide operation {}", shift, shift + type.width - 1, raw(operation)),
                        type, {first[0], first[1], second[0], second[1]}, [operation, shift](auto bits) {
                          const Wide result =
                              evaluate(operation, (Wide{bits[1]} << 64) | bits[0], (Wide{bits[3]} << 64) | bits[2]);
                          return static_cast<uint64_t>(result >> shift);
                        });
  };
  return {half(0, types::i64), half(64, left[1].type)};
}

Scalar compareWide(Emitter& out, Comparison comparison, const Scalars& left, const Scalars& right) {
  Comparison ofLowBits = comparison;
  if (comparison == Comparison::Less) ofLowBits = Comparison::LessUnsigned;
  if (comparison == Comparison::LessEqual) ofLowBits = Comparison::LessEqualUnsigned;
  const Scalar byLow = out.test(ofLowBits, left[0], right[0]);
  const Scalar byHigh = out.test(comparison, left[1], right[1]);
  return out.pick(out.test(Comparison::Equal, left[1], right[1]), byLow, byHigh);
}

Scalar narrowPointer(Emitter& out, Scalar pointer) {
  return {out.mapShared(model::SharedMapping::ToAddress, pointer.operand), types::i64};
}

Scalar widenPointer(Emitter& out, Scalar address, bool mayBeOfAnotherBlock) {
  const auto mapping = mayBeOfAnotherBlock ? model::SharedMapping::ToClusterPointer : model::SharedMapping::ToPointer;
  return {out.mapShared(mapping, out.castUnsigned(address, types::pointer).operand), types::pointer};
}

}  // namespace turnstile::frontend::ir
