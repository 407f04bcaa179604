// The elements of matrices, and how registers hold them.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "model/ir/collective_call.h"

namespace turnstile::frontend::ir::ptx::matrix {

using model::CollectiveCall;
using model::Value;

enum class Format : uint8_t { F64, F32, TF32, F16, BF16, E4M3, E5M2, S32, S8, U8, S4, U4, B1 };

std::optional<Format> formatNamed(std::string_view name);
unsigned widthOf(Format format);
constexpr bool isInteger(Format format) { return format >= Format::S32; }
inline model::Type registerTypeOf(Format format) {
  return format == Format::F64 ? model::types::i64 : model::types::i32;
}
inline unsigned countInRegister(Format format) { return registerTypeOf(format).width / widthOf(format); }

// A double holds every number of every format exactly.
double decode(Format format, uint64_t bits);
// To the format of an accumulator. A float is rounded to nearest, and an integer wraps.
uint64_t encode(Format format, double number);

// An element is concrete or wholly undefined. A term stays one where floats are deferred, is undefined where data
// is opaque, and is otherwise `unknown`.
Value undefinedElementOf(CollectiveCall& call, Value word, unsigned shift, uint64_t mask);
inline Value elementOf(CollectiveCall& call, Value word, unsigned index, unsigned width) {
  const uint64_t mask = model::types::bits(width).mask();
  return word.isConcrete() ? Value::of(word.bits >> (index * width) & mask)
                           : undefinedElementOf(call, word, index * width, mask);
}
// A register of two elements of 16 bits.
Value joinHalves(const CollectiveCall& call, Value low, Value high);

// The one that says more about a result that depends on both: uninitialised before opaque, then a term, and last
// concrete.
constexpr Value leastDefined(Value one, Value other) {
  return other.isConcrete() || one.origin() || (other.isTerm() && !one.isConcrete()) ? one : other;
}

}  // namespace turnstile::frontend::ir::ptx::matrix
