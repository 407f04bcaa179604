// Pure native functions where floats are deferred: each becomes a node, and the test of an output compares two.
#pragma once

#include <optional>
#include <span>

#include "model/machine/machine_part.h"

namespace turnstile::model {

// Some argument is a term, and none is uninitialised. Nothing if the function has nothing to do with floats.
std::optional<Value> deferCall(const MachinePart& core, const Instruction& call, std::span<const Value> arguments);

// For an `outputTest`. Throws Unmodelled if there is no proof, and leaves the reason with the prover.
void proveOutputsEqual(const MachinePart& core, const Instruction& call, std::span<const Value> arguments);

}  // namespace turnstile::model
