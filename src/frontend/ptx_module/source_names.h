// What a mangled symbol tells of the source.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "frontend/llvm/lowering/kernel_signature.h"

namespace turnstile::frontend::ir::ptx {

struct ScalarType {
  DataField::Kind kind = DataField::Kind::Unsigned;
  uint32_t bytes = 1;
};

struct SourceType {
  std::string name;                  // without qualifiers
  std::optional<ScalarType> scalar;  // nothing for a structure or an enumeration
  std::optional<ScalarType> pointee;
  uint32_t pointeeLength = 1;  // 4 for a pointer to `float4`
};

// Of a kernel's parameters. Empty if its name is not mangled.
std::vector<SourceType> sourceTypesOf(std::string_view symbol);
std::string demangled(std::string_view symbol);
// Without the function or the namespace that it is declared in.
std::string shortNameOfVariable(std::string_view symbol);
// Whether a compiler has made the variable, for a literal or a table. No host writes to it.
bool isCompilersConstant(std::string_view symbol);

}  // namespace turnstile::frontend::ir::ptx
