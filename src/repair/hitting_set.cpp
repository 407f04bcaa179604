// Dijkstra's algorithm over the sets of violations that are hit. Each step takes the first that is not, and tries each
// of its cures. Only the cheapest way to each set is followed, which is exact unless `isAllowed` refuses what follows
// it.
#include "repair/hitting_set.h"

#include <bit>
#include <cstdint>
#include <queue>
#include <tuple>

#include "repair/candidates/costs.h"

namespace turnstile::repair {
namespace {

// About a second of work. Beyond it, no set is found.
constexpr size_t maxSteps = 1 << 20;

}  // namespace

std::optional<ChangeSet> cheapestHittingSet(const std::vector<Cures>& violations, const std::vector<int>& costs,
                                            const std::function<bool(const ChangeSet&)>& isAllowed) {
  using Step = std::tuple<int, ChangeSet, uint64_t>;  // the cost, the changes, and a bit for each violation hit
  std::priority_queue<Step, std::vector<Step>, std::greater<>> steps;
  std::set<uint64_t> reached;
  for (steps.emplace(); !steps.empty() && steps.size() < maxSteps;) {
    const auto [cost, changes, hit] = steps.top();
    steps.pop();
    if (reached.contains(hit) || !isAllowed(changes)) continue;
    reached.insert(hit);
    const auto first = static_cast<size_t>(std::countr_one(hit));
    if (first == violations.size()) return changes;
    for (const auto& [change, ownPenalty] : violations[first]) {
      Step next{cost + ownPenalty + (changes.contains(change) ? 0 : costs[change]), changes,
                hit | (uint64_t{1} << first)};
      auto& [nextCost, nextChanges, nextHit] = next;
      nextChanges.insert(change);
      for (size_t other = first + 1; other < violations.size(); ++other) {
        const auto cure = violations[other].find(change);
        // Where it is a last resort, a second change may be cheaper.
        if ((hit >> other & 1U) != 0 || cure == violations[other].end() || cure->second >= penalty::lastResort)
          continue;
        nextCost += cure->second;
        nextHit |= uint64_t{1} << other;
      }
      steps.push(std::move(next));
    }
  }
  return std::nullopt;
}

}  // namespace turnstile::repair
