// One instruction of PTX, with its names resolved. Every view points into the text that was parsed.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "frontend/ptx/named.h"
#include "frontend/ptx/syntax/scanner.h"
#include "model/ir/type.h"

namespace turnstile::frontend::ir::ptx {

// `Shared` is the block's own memory, and `SharedCluster` that of any block of its cluster.
enum class StateSpace : uint8_t { Generic, Global, Shared, SharedCluster, Local, Constant, Parameter };

std::optional<StateSpace> stateSpaceNamed(std::string_view name);
// Nothing for the 16-bit floats, the pairs and `b128`.
std::optional<model::Type> typeNamed(std::string_view name);

struct PtxOperand {
  enum class Kind : uint8_t {
    Register,  // `id` counts Body::registers
    Integer,   // `value`
    Single,    // `value` is the encoding of a float: 0f3F800000
    Double,    // likewise, of a double: 0d3FF0000000000000 or 1.0
    Sink,      // `_`
    Variable,  // the address of Body::variables[id], plus `value`
    Label,     // `id` counts Body::labels
    Symbol,    // a name that the body does not declare: a special register, or a module's variable (plus `value`)
    Vector,    // `{a, b}`. A register of a vector type is one too, and so is one of 128 bits, as its two halves.
    Pair,      // `a|b`
    List,      // `(a, b)` of a call
    Address,   // `[base + value]` or `[base, {x, y}]`. The base is the first element.
  };
  Kind kind = Kind::Sink;
  bool isNegated = false;  // `!p`, or `-a` in a video instruction
  uint32_t id = 0;
  uint64_t value = 0;
  std::string_view name;
  std::string_view selector;  // "x" of `%tid.x`, "b0" of `a.b0`
  std::vector<PtxOperand> elements;

  [[nodiscard]] bool is(Kind other) const { return kind == other; }
};

// The elements of a vector or a pair. Any other operand is its own only element.
std::span<const PtxOperand> elementsOf(const PtxOperand& operand);
uint64_t floatLiteralAs(const PtxOperand& literal, unsigned width);  // the encoding of a Single or a Double

struct Statement {
  std::string_view text;  // without the semicolon
  Location location;
  uint32_t origin = 0;  // counts Body::origins
  std::optional<PtxOperand> guard;
  // The first word. While the statement is lowered, it is the name of its row in the table, such as "cp.async.bulk".
  std::string_view opcode;
  std::vector<std::string_view> modifiers;  // the rest, each whole: "shared::cluster"
  std::vector<PtxOperand> operands;

  [[nodiscard]] bool has(std::string_view modifier) const;
  [[nodiscard]] std::optional<model::Type> type() const;  // the last that it names
  [[nodiscard]] bool isSigned() const;
  [[nodiscard]] std::vector<std::string_view> typeNames() const;  // the modifiers that are types, in order
  [[nodiscard]] StateSpace space(size_t index = 0) const;         // of those that it names, or Generic

  // Which of its modifiers the table names.
  template <typename Value, size_t Size>
  [[nodiscard]] std::optional<Value> modifierOf(const std::array<Named<Value>, Size>& table) const {
    const auto found = std::ranges::find_if(table, [&](const auto& entry) { return has(entry.name); });
    return found == table.end() ? std::nullopt : std::optional(found->value);
  }

  // These throw Unmodelled, which names the statement.
  [[noreturn]] void refuse() const;
  void require(bool isModelled) const;
  template <typename Value>
  [[nodiscard]] Value required(std::optional<Value> value) const {
    if (!value) refuse();
    return *value;
  }
  // Any modifier but the types and these words might change the meaning. "shared" also allows "shared::cta".
  void allowOnly(std::string_view words) const;
};

// The operands of `call (results), callee, (arguments)`.
struct Call {
  std::span<const PtxOperand> results;
  const PtxOperand* callee = nullptr;
  std::span<const PtxOperand> arguments;
};

Call callOf(const Statement& statement);

}  // namespace turnstile::frontend::ir::ptx
