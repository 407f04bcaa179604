#include "model/machine/memory/atomic_update.h"

namespace turnstile::model {

Value combine(Evaluator& evaluator, AtomicOperation operation, Type type, Value old, Value operand) {
  const auto compute = [&](Arithmetic arithmetic, Value right) {
    return evaluator.compute(arithmetic, type, old, right);
  };
  const auto pick = [&](Comparison comparison, Value left, Value right, Value whenTrue, Value whenFalse) {
    return evaluator.select(type, evaluator.compare(comparison, type, left, right), whenTrue, whenFalse);
  };
  const Value zero = Value::of(0);
  switch (operation) {
    case AtomicOperation::Add: return compute(Arithmetic::Add, operand);
    case AtomicOperation::Subtract: return compute(Arithmetic::Subtract, operand);
    case AtomicOperation::And: return compute(Arithmetic::And, operand);
    case AtomicOperation::Or: return compute(Arithmetic::Or, operand);
    case AtomicOperation::Xor: return compute(Arithmetic::Xor, operand);
    case AtomicOperation::Min: return pick(Comparison::Less, operand, old, operand, old);
    case AtomicOperation::Max: return pick(Comparison::Less, old, operand, operand, old);
    case AtomicOperation::MinUnsigned: return pick(Comparison::LessUnsigned, operand, old, operand, old);
    case AtomicOperation::MaxUnsigned: return pick(Comparison::LessUnsigned, old, operand, operand, old);
    case AtomicOperation::IncrementWrap:
      return pick(Comparison::LessUnsigned, old, operand, compute(Arithmetic::Add, Value::of(1)), zero);
    case AtomicOperation::DecrementWrap: {
      // Zero wraps to the largest value, so one comparison covers both cases.
      const Value lower = compute(Arithmetic::Subtract, Value::of(1));
      return pick(Comparison::LessUnsigned, lower, operand, lower, operand);
    }
    default: return operand;
  }
}

bool isExpected(Evaluator& evaluator, Type type, Value old, Value expected) {
  if (old.isConcrete() && expected.isConcrete()) return old == expected;
  return evaluator.holds(Comparison::Equal, type, old, expected, "a compare-and-swap");
}

}  // namespace turnstile::model
