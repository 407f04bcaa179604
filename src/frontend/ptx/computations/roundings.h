// Arithmetic and conversions with another rounding than to nearest. They are functions of concrete bits.
#pragma once

#include <string_view>

#include "frontend/ptx/computations/float_formats.h"

namespace turnstile::frontend::ir::ptx {

bool roundsInOneDirection(const Statement& statement);  // it has `.rz`, `.rm` or `.rp`

// The statement's operation, on floats or doubles.
Scalar computeRounded(Context& context, const Scalars& operands);
// A float, a double or an integer of 64 bits, as a number that `to` holds exactly.
Scalar convertRounded(Context& context, Scalar value, bool isSigned, const FloatFormat& to);
Scalar roundToTensorFloat(Context& context, Scalar value);  // to the 10 bits of fraction that `tf32` has

}  // namespace turnstile::frontend::ir::ptx
