// Clusters, and launches that depend on one another.
#include "frontend/ptx/table.h"

namespace turnstile::frontend::ir::ptx {
namespace {

// A launch never overlaps the one before it in its stream.
constexpr auto instructions = std::to_array<Named<Lowering>>({{"griddepcontrol", lowerAsHint}});

}  // namespace

Family clusterFamily() { return {.instructions = instructions}; }

}  // namespace turnstile::frontend::ir::ptx
