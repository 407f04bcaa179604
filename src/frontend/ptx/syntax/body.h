// The code of a function of PTX, or of an `asm` statement. Each declaration has a number, so no scopes are left.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "frontend/ptx/syntax/statement.h"

namespace turnstile::frontend::ir::ptx {

struct Register {
  std::string_view name;
  model::Type type;
};

// An element of an initialiser: a literal, or an address.
struct InitialValue {
  uint64_t index = 0;
  PtxOperand value;
  std::optional<uint64_t> mask;  // of `0xFF00(name)`, which gives that byte of the address
};

struct Variable {
  std::string_view name;
  Location location;
  StateSpace space = StateSpace::Global;
  std::string_view typeName;  // "b8"
  uint32_t elementBytes = 1;
  uint64_t count = 1;  // of its elements, or 0 for `name[]`
  uint32_t alignment = 1;
  bool isArray = false;
  bool isExternal = false;
  std::optional<StateSpace> pointee;  // of a parameter with `.ptr`
  std::vector<InitialValue> initialValues;

  [[nodiscard]] uint64_t bytes() const { return count * elementBytes; }
  [[nodiscard]] bool isScalar() const { return !isArray && elementBytes <= 8; }  // so that it fits a register
  [[nodiscard]] model::Type scalarType() const {
    return typeNamed(typeName).value_or(model::types::bits(std::min(8 * elementBytes, 64U)));
  }
};

struct Label {
  std::string_view name;
  size_t statement = 0;             // the one that follows it
  std::vector<PtxOperand> targets;  // of `.branchtargets`
};

// What `.loc` says. File 0 with line 0 means that nothing is known.
struct Origin {
  uint32_t file = 0;
  uint32_t line = 0;
  uint32_t column = 0;
  uint32_t inlinedAt = 0;    // an earlier origin, or 0
  std::string_view comment;  // the rest of its line
};

struct Body {
  std::vector<Register> registers;  // only those that are used
  std::vector<Variable> variables;
  std::vector<Label> labels;
  std::vector<Origin> origins{1};
  std::vector<Statement> statements;
};

}  // namespace turnstile::frontend::ir::ptx
