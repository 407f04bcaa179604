#include "frontend/ptx/computations/float_formats.h"

#include <algorithm>

#include "frontend/ptx/named.h"

namespace turnstile::frontend::ir::ptx {
namespace {

constexpr auto formats = std::to_array<Named<FloatFormat>>({
    {"f32", {}},
    {"f32x2", {.elements = 2}},
    {"f64", {.number = types::f64}},
    {"f16", {.encoding = ShortFloat::Half}},
    {"f16x2", {.encoding = ShortFloat::Half, .elements = 2}},
    {"bf16", {.encoding = ShortFloat::Brain}},
    {"bf16x2", {.encoding = ShortFloat::Brain, .elements = 2}},
});

Scalar numberLike(Emitter& out, Scalar like, double value) {
  return out.ofBits(like.type, encodeFloat(like.type, value));
}

// A conversion flushes only its `float` side. The reals have no subnormal numbers.
Scalar flushed(Context& context, Scalar number, const FloatFormat& format) {
  Emitter& out = context.out;
  const bool isSpared = context.statement.opcode == "cvt" && format.element() != types::f32;
  if (!context.statement.has("ftz") || isSpared || out.lowering().rules().floatsAreReals) return number;
  const double least = format.encoding == ShortFloat::Half ? 0x1p-14 : 0x1p-126;
  const Scalar limit = numberLike(out, number, format.number == types::f64 ? 0x1p-1022 : least);
  const Scalar isSubnormal = out.test(Comparison::Less, callMaths(context, "fabs", {number}), limit);
  return out.pick(isSubnormal, out.apply(Arithmetic::Multiply, number, numberLike(out, number, 0)), number);
}

}  // namespace

std::optional<FloatFormat> floatFormatNamed(std::string_view name) { return lookUp(formats, name); }

Scalars readFloats(Context& context, size_t index, const FloatFormat& format) {
  Emitter& out = context.out;
  Scalars numbers{context.read(index, format.whole())};
  if (format.elements != 1) numbers = out.repack(numbers, std::vector(format.elements, format.element()));
  for (Scalar& number : numbers)
    number = flushed(context, format.encoding ? widenShortFloat(out, *format.encoding, number) : number, format);
  return numbers;
}

Scalar limited(Context& context, Scalar number, std::optional<double> largest) {
  Emitter& out = context.out;
  const Statement& statement = context.statement;
  const auto constant = [&](double value) { return numberLike(out, number, value); };
  const auto atLeast = [&](double low) {
    number = out.pick(out.test(Comparison::LessEqual, number, constant(low)), constant(low), number);
  };
  const auto atMost = [&](double high) {
    number = out.pick(out.test(Comparison::Less, constant(high), number), constant(high), number);
  };
  if (statement.has("sat")) {
    number = out.pick(out.test(Comparison::Less, constant(0), number), number, constant(0));  // NaN too
    atMost(1);
  }
  if (statement.has("relu")) atLeast(0);
  if (statement.has("satfinite")) {
    atLeast(-statement.required(largest));
    atMost(*largest);
  }
  return number;
}

Scalar packFloats(Context& context, Scalars numbers, const FloatFormat& format) {
  Emitter& out = context.out;
  const double largest = format.encoding == ShortFloat::Half ? 65504 : 0x1.FEp127;
  for (Scalar& number : numbers) {
    if (!format.encoding) number = out.castSigned(number, format.number);
    number =
        limited(context, flushed(context, number, format), format.encoding ? std::optional(largest) : std::nullopt);
    if (format.encoding) number = roundToShortFloat(out, *format.encoding, number);
  }
  return format.elements == 1 ? numbers.at(0) : out.repack(numbers, {format.whole()})[0];
}

Scalar callMaths(Context& context, std::string_view name, const Scalars& arguments) {
  return context.statement.required(emitMaths(context.out, name, arguments.at(0).type, arguments));
}

}  // namespace turnstile::frontend::ir::ptx
