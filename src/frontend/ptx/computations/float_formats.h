// PTX's floating types. The 16-bit ones are computed as floats: rounding twice then gives the same as rounding once.
#pragma once

#include <optional>
#include <string_view>

#include "frontend/emit/numbers.h"
#include "frontend/ptx/context.h"

namespace turnstile::frontend::ir::ptx {

struct FloatFormat {
  model::Type number = types::f32;  // what an element is computed in
  std::optional<ShortFloat> encoding;
  unsigned elements = 1;

  [[nodiscard]] model::Type element() const { return encoding ? types::i16 : number; }
  [[nodiscard]] model::Type whole() const { return elements == 1 ? element() : types::bits(2 * element().width); }
};

std::optional<FloatFormat> floatFormatNamed(std::string_view name);

// The elements of an operand, lowest first. Both functions apply the statement's `.ftz`.
Scalars readFloats(Context& context, size_t index, const FloatFormat& format);
// Applies `.sat`, `.relu` and, for a format with that largest number, `.satfinite`.
Scalar limited(Context& context, Scalar number, std::optional<double> largest);
// Rounds to nearest, and applies those limits.
Scalar packFloats(Context& context, Scalars numbers, const FloatFormat& format);

Scalar callMaths(Context& context, std::string_view name, const Scalars& arguments);

}  // namespace turnstile::frontend::ir::ptx
