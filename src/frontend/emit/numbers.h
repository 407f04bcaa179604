// Arithmetic for which the engine has no instruction of its own.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "frontend/emit/emitter.h"

namespace turnstile::frontend::ir {

// Each gives nothing, and emits nothing, if it has no such function.

// `name` is C's, such as "sin" or "sinf", libdevice's for that, or an intrinsic's without "llvm." and its types.
std::optional<Scalar> emitMaths(Emitter& out, std::string_view name, model::Type result, const Scalars& arguments);
// An intrinsic on integers, named likewise. Those called "with.overflow" give two scalars.
std::optional<Scalars> emitIntegerIntrinsic(Emitter& out, std::string_view name, const Scalars& arguments);

// `sum` is left * right + addend with a rounded product. Gives that or the fused result, as the search decides.
Scalar emitContraction(Emitter& out, Scalar sum, Scalar left, Scalar right, Scalar addend);

// A register holds their encoding, as 16 bits.
enum class ShortFloat : uint8_t { Half, Brain };

double decodeShortFloat(ShortFloat format, uint64_t bits);
uint64_t encodeShortFloat(ShortFloat format, double value);                // to nearest
Scalar widenShortFloat(Emitter& out, ShortFloat format, Scalar encoding);  // gives a float
Scalar roundToShortFloat(Emitter& out, ShortFloat format, Scalar value);   // takes a float or a double

// A wide integer is two scalars: the low 64 bits, and the rest.
Scalars extendToWide(Emitter& out, const Scalars& value, model::Type highType, bool isSigned);
Scalars computeWide(Emitter& out, model::Arithmetic operation, const Scalars& left, const Scalars& right);
Scalar compareWide(Emitter& out, model::Comparison comparison, const Scalars& left, const Scalars& right);

// For the addresses of 32 bits by which PTX names shared memory.
Scalar narrowPointer(Emitter& out, Scalar pointer);
// Leaves a full pointer as it is.
Scalar widenPointer(Emitter& out, Scalar address, bool mayBeOfAnotherBlock = false);

}  // namespace turnstile::frontend::ir
