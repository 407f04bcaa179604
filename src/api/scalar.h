// How the public scalar types map onto the engine's.
#pragma once

#include <array>

#include "model/ir/ids.h"
#include "model/ir/program.h"
#include "turnstile/value.h"

namespace turnstile::api {

constexpr model::Type engineType(Scalar type) {
  using namespace model::types;
  return std::array{boolean, i32, i32, i64, i64, integer, f32, f64, real}.at(model::raw(type));
}

constexpr bool isUnsigned(Scalar type) {
  return type == Scalar::Bool || type == Scalar::UInt32 || type == Scalar::UInt64;
}

constexpr bool isFractional(Scalar type) { return type >= Scalar::Float; }

inline model::Variable arrayVariable(std::string_view name, model::Space space, Scalar type) {
  using enum model::SourceScalar::Notation;
  const model::Type stored = engineType(type);
  const auto notation = stored.kind == model::Type::Kind::Float ? Float : isUnsigned(type) ? Unsigned : Signed;
  return {.name = std::string(name),
          .space = space,
          .elementBytes = stored.bytes(),
          .scalars = {{.bytes = static_cast<uint8_t>(stored.bytes()), .notation = notation}}};
}

}  // namespace turnstile::api
