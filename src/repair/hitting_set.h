// The cheapest set of changes that has one for each violation seen so far.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <vector>

namespace turnstile::repair {

using ChangeId = size_t;
using ChangeSet = std::set<ChangeId>;

// The changes that might remove one violation, each with its penalty as the cure of that one.
using Cures = std::map<ChangeId, int>;

inline constexpr size_t maxViolationsHit = 63;

// A set costs what its changes do, and a penalty for each violation. `isAllowed` must refuse every superset of a set
// that it refuses.
std::optional<ChangeSet> cheapestHittingSet(const std::vector<Cures>& violations, const std::vector<int>& costs,
                                            const std::function<bool(const ChangeSet&)>& isAllowed);

}  // namespace turnstile::repair
