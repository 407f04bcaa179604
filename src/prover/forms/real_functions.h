// What the functions of the maths library are over the reals.
#pragma once

#include <optional>
#include <string_view>

#include "prover/forms/graph.h"

namespace turnstile::prover::forms {

// The function with that name of C's or PTX's, written with arithmetic, exp, log and sqrt. None if it cannot be.
std::optional<NodeId> expandFunction(Graph& graph, std::string_view name, std::span<const NodeId> arguments);

}  // namespace turnstile::prover::forms
