// Seeks inputs on which two nodes differ, by evaluating them with doubles. That proves nothing either way: what it
// finds is only a suggestion for a concrete run.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "prover/forms/graph.h"
#include "prover/terms/term_table.h"

namespace turnstile::prover::forms {

using Inputs = std::map<std::string, std::string, std::less<>>;  // by name; all others are zero

struct WitnessRequest {
  std::array<NodeId, 2> nodes{};
  Inputs fixed;
  bool countsUndefined = false;  // it is a difference if just one of them is not finite
};

std::optional<Inputs> seekWitness(const Graph& graph, const TermTable& terms, const WitnessRequest& request);

}  // namespace turnstile::prover::forms
