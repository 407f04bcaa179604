// What an atomic update makes of the value that it reads.
#pragma once

#include "model/ir/operations.h"
#include "model/machine/evaluator.h"

namespace turnstile::model {

// A store, an exchange and a compare-and-swap that succeeds give the operand.
Value combine(Evaluator& evaluator, AtomicOperation operation, Type type, Value old, Value operand);
// Whether a compare-and-swap finds what it expects.
bool isExpected(Evaluator& evaluator, Type type, Value old, Value expected);

}  // namespace turnstile::model
