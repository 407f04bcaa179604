#include "explorer/weak/critical_cycles.h"

#include <unordered_set>

#include "explorer/tuning.h"

namespace turnstile::explorer {

CriticalCycles::Node CriticalCycles::nodeOf(Kind kind, uint64_t id) {
  const auto [entry, isNew] = nodes_[model::raw(kind)].try_emplace(id, vertices_.size());
  if (isNew) vertices_.push_back({.isLocation = kind <= Kind::Unordered});
  return entry->second;
}

void CriticalCycles::addUse(Node location, const Use& use) {
  Vertex& vertex = vertices_[location];
  accessed_ += std::exchange(vertex.isAccessed, true) ? 0 : 1;
  if (use.replaces) vertex.replaced.add(use.value);
  if (use.failsToSwap) vertex.expected.add(use.value);
  const bool failsOnOld = !vertex.replaced.isEmpty && !vertex.expected.isEmpty &&
                          (!vertex.replaced.only || vertex.replaced.only != vertex.expected.only);
  const bool becomesLoose = (use.isLoose || failsOnOld) && !std::exchange(vertex.isLoose, true);
  hasLoose_ |= becomesLoose;
  if (hasLoose_ && (accessed_ > 1 || hasUnordered_)) require(Need::Steps);
  if (becomesLoose) judge(location);
  if (use.isOfFirstDevice || std::exchange(spansSystem_, true)) return;
  for (Node node = 1; node < vertices_.size(); ++node) judge(node);
}

void CriticalCycles::noteUnordered() {
  hasUnordered_ = true;
  if (hasLoose_) require(Need::Steps);
}

void CriticalCycles::addStep(Node from, Node to, Fence fence) {
  if (from == to) return;
  const auto [step, isNew] = vertices_[from].next.try_emplace(to, fence);
  if (!isNew && step->second <= fence) return;
  step->second = fence;
  if (isNew) vertices_[to].previous.push_back(from);
  judge(to);
}

// The strongly connected component, sorted.
std::vector<CriticalCycles::Node> CriticalCycles::componentOf(Node member) {
  std::unordered_set<Node> reached;
  for (std::vector<Node> pending = {member}; !pending.empty();) {
    const Vertex& vertex = vertices_[pending.back()];
    pending.pop_back();
    work_ += vertex.next.size();
    for (const auto& [next, fence] : vertex.next) {
      if (reached.insert(next).second) pending.push_back(next);
    }
  }
  std::vector<Node> component;
  if (reached.erase(member) != 0) component.push_back(member);
  for (size_t done = 0; done < component.size(); ++done) {
    for (const Node previous : vertices_[component[done]].previous) {
      if (reached.erase(previous) != 0) component.push_back(previous);
    }
  }
  std::ranges::sort(component);
  return component;
}

// To another location, directly or by way of other threads.
bool CriticalCycles::hasUnfencedStepFrom(Node location, const std::vector<Node>& component) {
  std::unordered_set<Node> reached = {location};
  for (std::vector<Node> pending = {location}; !pending.empty();) {
    const Vertex& vertex = vertices_[pending.back()];
    pending.pop_back();
    work_ += vertex.next.size();
    for (const auto& [next, fence] : vertex.next) {
      if (isFenced(fence) || !std::ranges::binary_search(component, next) || !reached.insert(next).second) continue;
      if (vertices_[next].isLocation) return true;
      pending.push_back(next);
    }
  }
  return false;
}

void CriticalCycles::judge(Node member) {
  if (need_ == Need::WeakMemory || vertices_[member].next.empty()) return;
  const std::vector<Node> component = componentOf(member);
  const auto isLoose = [&](Node node) { return vertices_[node].isLoose; };
  const auto isUnfenced = [&](Node node) { return vertices_[node].isLocation && hasUnfencedStepFrom(node, component); };
  if (work_ > tuning::maxWorkOnCriticalCycles ||
      (std::ranges::any_of(component, isLoose) && std::ranges::any_of(component, isUnfenced)))
    require(Need::WeakMemory);
}

}  // namespace turnstile::explorer
