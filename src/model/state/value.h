// The content of a register: concrete bits, some of them perhaps uninitialised, or a term.
#pragma once

#include <cstdint>
#include <optional>

#include "model/ir/ids.h"
#include "model/ir/type.h"
#include "prover/terms/term.h"

namespace turnstile::model {

// Bits are zero-extended, a Float is its encoding, and an Int or Real is a whole number that fits; any other number
// is a constant term. `unknown` has a bit for each uninitialised one, so the hot path tests one word. When it is all
// ones, `bits` holds a term, or says where a wholly uninitialised value came from.
struct Value {
  uint64_t bits = 0;
  uint64_t unknown = 0;

  static constexpr Value of(uint64_t bits) { return {bits, 0}; }
  static constexpr Value ofSigned(int64_t number) { return {static_cast<uint64_t>(number), 0}; }
  static constexpr Value ofTerm(prover::Term term) { return {raw(term), all}; }
  static constexpr Value undefined() { return {0, all}; }
  static constexpr Value undefinedBy(InstructionId origin) { return {originFlag | raw(origin), all}; }
  // It stands for a result that is not complete yet, which has that number in its thread. See async/accumulators.h.
  static constexpr Value pending(uint32_t number) { return {originFlag | pendingFlag | uint64_t{number} << 32U, all}; }
  static constexpr Value partly(uint64_t bits, uint64_t unknown, Type type) {
    unknown &= type.mask();
    return unknown == type.mask() ? undefined() : Value{bits & ~unknown & type.mask(), unknown};
  }

  [[nodiscard]] constexpr bool isConcrete() const { return unknown == 0; }
  [[nodiscard]] constexpr bool isTerm() const { return unknown == all && static_cast<int64_t>(bits) > 0; }
  [[nodiscard]] constexpr bool hasUndefinedBits() const { return unknown != 0 && !isTerm(); }
  [[nodiscard]] constexpr bool isWhollyUndefined() const { return unknown == all && !isTerm(); }
  [[nodiscard]] constexpr bool isPending() const { return unknown == all && bits >= (originFlag | pendingFlag); }
  [[nodiscard]] constexpr uint32_t pendingNumber() const { return static_cast<uint32_t>(bits >> 32U) & 0xFF'FFFFU; }
  [[nodiscard]] constexpr uint64_t knownBits() const { return bits & ~unknown; }
  [[nodiscard]] constexpr prover::Term term() const { return prover::Term{static_cast<uint32_t>(bits)}; }
  [[nodiscard]] constexpr std::optional<InstructionId> origin() const {
    if (unknown != all || (bits & originFlag) == 0) return std::nullopt;
    return InstructionId{static_cast<uint32_t>(bits)};
  }

  friend constexpr bool operator==(const Value&, const Value&) = default;

 private:
  static constexpr uint64_t all = ~uint64_t{0};
  static constexpr uint64_t originFlag = uint64_t{1} << 63;
  static constexpr uint64_t pendingFlag = uint64_t{1} << 62;
};

}  // namespace turnstile::model
