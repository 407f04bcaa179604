// The order that atomics and fences give.
#include "explorer/races/happens_before.h"
#include "model/rules/conflict_rule.h"
#include "model/state/pointer.h"

namespace turnstile::explorer {
namespace {

using model::Scope;
using model::Thread;
using Holder = HappensBefore::Holder;
using Key = HappensBefore::Key;

Key keyOf(Holder holder, const Thread& thread, Scope scope) { return {holder, raw(thread.id), raw(scope)}; }

// For order that passes only on a condition: what a fence of one space releases needs an atomic that orders that space,
// and what an atomic reads outside the spaces that it orders needs a fence of all.
Key conditionalKeyOf(Holder holder, const Thread& thread, Scope scope) {
  return {holder, raw(thread.id), raw(scope) + HappensBefore::scopeCount};
}

// For what a release or a relaxed read leaves to the thread's later atomics on its location. Only a real
// address is small enough for the key.
Key patternKeyOf(Holder holder, const Thread& thread, uint64_t address, Scope scope) {
  return {holder, raw(thread.id), (address * HappensBefore::scopeCount) + raw(scope)};
}

constexpr uint64_t detailOfAPosition = uint64_t{1} << 40;

// A release adds to one clock for each scope up to its own, and an acquire reads likewise. Two threads share the clock
// of a scope if it holds both. So they synchronise just if neither's scope is narrower than their common scope.
Key sequenceKey(uint64_t address, uint32_t position, const Thread& thread, Scope scope) {
  const uint64_t group = scope == Scope::Device ? thread.block->task->shape().device
                                                : raw(model::threadsWithin(scope, *thread.block).first);
  return {Holder::ReleaseSequence, address,
          (position * detailOfAPosition) + (group * HappensBefore::scopeCount) + raw(scope)};
}

// The host has no scope but the system.
template <typename Visit>
void forEachScope(const Thread& thread, Scope widest, Visit visit) {
  if (!thread.block->task->shape().onDevice) return visit(Scope::System);
  for (uint8_t scope = 0; scope <= raw(widest); ++scope) visit(static_cast<Scope>(scope));
}

}  // namespace

void HappensBefore::on(const event::Fenced& event) {
  const auto& [thread, ordering, spaces] = event;
  const bool isOfAll = (spaces & fenceAll) == fenceAll;
  if (ordering.acquires()) {
    forEachScope(thread, ordering.scope, [&](Scope scope) {
      const Key read = keyOf(Holder::Acquirable, thread, scope);
      acquire(thread, get(read).within(spaces));
      if (!isOfAll) return;
      const Key readAcross = conditionalKeyOf(Holder::Acquirable, thread, scope);
      acquire(thread, get(readAcross));
      set(read, {});
      set(readAcross, {});
    });
  }
  if (!ordering.releases()) return;
  const VectorClock released = release(thread).within(spaces);
  forEachScope(thread, ordering.scope, [&](Scope scope) {
    add(isOfAll ? keyOf(Holder::Released, thread, scope) : conditionalKeyOf(Holder::Released, thread, scope), released);
  });
}

VectorClock HappensBefore::sequenceOf(uint64_t address, uint32_t position, const Thread& thread, Scope scope) const {
  return get(sequenceKey(address, position, thread, scope));
}

VectorClock HappensBefore::acquirableBy(const Thread& thread) const {
  VectorClock all;
  forEachScope(thread, Scope::System,
               [&](Scope scope) { all = all.join(get(keyOf(Holder::Acquirable, thread, scope))); });
  return all;
}

void HappensBefore::on(const event::AtomicRead& event) {
  const auto& [thread, address, ordering, spaces, position] = event;
  if (!hasReleaseSequences_ && !features_.hasAcquirePatterns) return;
  forEachScope(thread, ordering.scope, [&](Scope scope) {
    const VectorClock carried = sequenceOf(address, position, thread, scope);
    const VectorClock ordered = carried.within(spaces);
    ordering.acquires() ? acquire(thread, ordered) : add(keyOf(Holder::Acquirable, thread, scope), ordered);
    if (spaces != fenceAll) add(conditionalKeyOf(Holder::Acquirable, thread, scope), carried.within(~spaces));
    if (!features_.hasAcquirePatterns || !model::isNamedPointer(address)) return;
    const Key earlier = patternKeyOf(Holder::Acquirable, thread, address, scope);
    if (!ordering.acquires()) return add(earlier, ordered);
    acquire(thread, get(earlier));
    set(earlier, {});
  });
}

VectorClock HappensBefore::releasedBy(const event::AtomicWritten& event, Scope scope) {
  const Thread& thread = event.thread;
  const bool releases = event.ordering.releases();
  VectorClock all = releases ? release(thread) : get(conditionalKeyOf(Holder::Released, thread, scope));
  all = all.within(event.spaces);
  if (!releases || event.spaces != fenceAll) all = all.join(get(keyOf(Holder::Released, thread, scope)));
  if (!releases && features_.hasReleasePatterns && model::isNamedPointer(event.address))
    all = all.join(get(patternKeyOf(Holder::Released, thread, event.address, scope)));
  return all;
}

void HappensBefore::on(const event::AtomicWritten& event) {
  const auto& [thread, address, ordering, spaces, continuesSequence, position] = event;
  if (!continuesSequence && hasReleaseSequences_) {
    clocks_.erase(clocks_.lower_bound({Holder::ReleaseSequence, address, position * detailOfAPosition}),
                  clocks_.lower_bound({Holder::ReleaseSequence, address, (position + 1) * detailOfAPosition}));
  }
  if (!thread.hasFenced && !ordering.releases()) return;
  forEachScope(thread, ordering.scope, [&](Scope scope) {
    const VectorClock released = releasedBy(event, scope);
    add(sequenceKey(address, position, thread, scope), released);
    if (ordering.releases() && features_.hasReleasePatterns && model::isNamedPointer(address))
      set(patternKeyOf(Holder::Released, thread, address, scope), released);
  });
}

void HappensBefore::continueSequence(uint64_t address, uint32_t position) {
  const Clocks before(clocks_.lower_bound({Holder::ReleaseSequence, address, (position - 1) * detailOfAPosition}),
                      clocks_.lower_bound({Holder::ReleaseSequence, address, position * detailOfAPosition}));
  for (const auto& [key, clock] : before) set({key.holder, key.id, key.detail + detailOfAPosition}, clock);
}

void HappensBefore::moveSequences(uint64_t address, uint32_t cut, uint32_t inserted) {
  const Clocks all(clocks_.lower_bound({Holder::ReleaseSequence, address}),
                   clocks_.lower_bound({Holder::ReleaseSequence, address + 1}));
  overwritten(address, 1);
  for (const auto& [key, clock] : all) {
    const uint64_t position = key.detail / detailOfAPosition;
    const uint64_t moved = position + (position >= inserted ? 1 : 0) - cut;
    if (position >= cut)
      set({key.holder, key.id, (moved * detailOfAPosition) + (key.detail % detailOfAPosition)}, clock);
  }
}

}  // namespace turnstile::explorer
