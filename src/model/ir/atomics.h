// Which atomics give the same value in any order.
#pragma once

#include <cstdint>
#include <optional>

#include "model/ir/instruction.h"
#include "model/state/value.h"

namespace turnstile::model {

// Operations of one class give the same value in any order. Fractions round, so theirs rests on an assumption.
inline std::optional<uint8_t> commutingClass(AtomicOperation operation, Type type, Value operand) {
  // Many threads may raise one flag.
  constexpr uint8_t firstStoreClass = 0x80;
  const bool stores = operation == AtomicOperation::Store || operation == AtomicOperation::Exchange;
  if (stores && operand.isConcrete() && operand.bits < firstStoreClass / 2) return firstStoreClass + operand.bits;
  if (operation < AtomicOperation::Add || operation > AtomicOperation::MaxUnsigned) return std::nullopt;
  if (operation == AtomicOperation::Subtract) operation = AtomicOperation::Add;
  if (type.kind == Type::Kind::Float && operation != AtomicOperation::Add) return std::nullopt;
  return static_cast<uint8_t>(raw(operation) + (raw(type.kind) * 16));
}

// The class in which this atomic commutes, if it does. Releases add up in any order, except that a store ends those
// before it. `isExact` is as in SearchPolicy::isExactAboutAtomics.
inline std::optional<uint8_t> commutingClass(const Instruction& atomic, Value stored, bool carriesOrder, bool isExact) {
  const auto operation = atomic.as<AtomicOperation>();
  if (atomic.result.exists() || (carriesOrder && (operation == AtomicOperation::Store || isExact))) return std::nullopt;
  return commutingClass(operation, atomic.type, stored);
}

}  // namespace turnstile::model
