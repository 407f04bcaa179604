#include "model/lanes/conflict_finder.h"

#include <algorithm>
#include <bit>

#include "model/lanes/tuning.h"
#include "model/rules/conflict_rule.h"

namespace turnstile::model::lanes {
namespace {

using Entry = Journal::Entry;

constexpr uint32_t ownerBits = 13;
constexpr uint32_t generationStep = 1U << ownerBits;

bool writes(const Entry& entry) { return !onlyReads(entry.access.kind); }

// Any other atomic is treated as the plain access of its lane, so it passes only if no other lane's can come first.
bool commutes(const Entry& entry) { return entry.access.kind == AccessKind::Commuting; }

bool areIndependent(const Entry& one, const Entry& other) {
  return conflictBetween(modeOf(one.access), modeOf(other.access), Scope::Block) == Conflict::None;
}

// Atomics of one mode that are independent of each other count as one owner, which is no lane.
uint32_t ownerOf(AccessMode mode) {
  return maxLanes + (mode.commutingClass * 16U) + (raw(mode.scope) * 4U) + std::countr_zero(mode.atomicSize);
}

// Other accesses must be contiguous. Even a lane's own atomic and plain access count as a conflict, since BlockMemory
// puts off the additions of floats until the barrier.
bool areHarmlessTogether(const Journal& journal, const Entry& one, const Entry& other) {
  if (areIndependent(one, other)) return true;
  if (commutes(one) || commutes(other)) return false;
  const uint32_t start = journal.offsetsOf(one).front();
  const uint32_t otherStart = journal.offsetsOf(other).front();
  const uint32_t size = one.access.size;
  if (start + (one.count * size) <= otherStart || otherStart + (other.count * other.access.size) <= start) return true;
  return one.isRange && other.isRange && size == other.access.size &&
         start - (one.firstLane * size) == otherStart - (other.firstLane * size);
}

// Settles the commonest intervals by ranges, without looking at each lane.
bool isPlainlyHarmless(const Interval& interval, uint32_t view) {
  std::array<const Entry*, tuning::maxRangesCompared> distinct{};
  size_t count = 0;
  for (const Entry& entry : interval.entries) {
    if (entry.view != view) continue;
    const bool atomic = commutes(entry);
    if (!atomic && !entry.isContiguous) return false;
    const bool repeats = atomic && count != 0 && modeOf(entry.access) == modeOf(distinct[count - 1]->access);
    if (!writes(entry) || repeats) continue;
    if (count == tuning::maxRangesCompared) return false;
    distinct[count++] = &entry;
  }
  return std::ranges::all_of(interval.entries, [&](const Entry& entry) {
    return entry.view != view || std::all_of(distinct.begin(), distinct.begin() + count, [&](const Entry* write) {
             return write == &entry || areHarmlessTogether(interval.journal, entry, *write);
           });
  });
}

}  // namespace

bool ConflictFinder::mayConflict(const Interval& interval, const std::deque<View>& views) {
  written_.clear();
  for (const Entry& entry : interval.entries) {
    if (commutes(entry) && !areIndependent(entry, entry)) return true;
    if (writes(entry) && std::ranges::find(written_, entry.view) == written_.end()) written_.push_back(entry.view);
  }
  return std::ranges::any_of(written_, [&](uint32_t view) {
    if (isPlainlyHarmless(interval, view)) return false;
    uint32_t sizes = 0;
    for (const Entry& entry : interval.entries) sizes |= entry.view == view ? entry.access.size : 0;
    const Question question{interval.journal, views[view], view, static_cast<uint32_t>(std::countr_zero(sizes))};
    shadow_.resize(std::max(shadow_.size(), (views[view].data.size() >> question.cellShift) + 1));
    return conflicts(question, interval.entries) && conflictsDespiteSyncs(question, interval);
  });
}

// First between warps, and then within each warp between one of its synchronisations and the next.
bool ConflictFinder::conflictsDespiteSyncs(Question question, const Interval& interval) {
  if (interval.syncs.empty() || !std::has_single_bit(warpSize_)) return true;
  question.ownerShift = std::countr_zero(warpSize_);
  if (conflicts(question, interval.entries)) return true;
  question.ownerShift = 0;
  for (question.firstLane = 0; question.firstLane < laneCount_; question.firstLane += warpSize_) {
    question.endLane = question.firstLane + warpSize_;
    size_t begin = 0;
    for (const WarpSync& sync : interval.syncs) {
      if (!sync.lanes.contains(question.firstLane)) continue;
      if (conflicts(question, interval.entries.subspan(begin, sync.position - begin))) return true;
      begin = sync.position;
    }
    if (conflicts(question, interval.entries.subspan(begin))) return true;
  }
  return false;
}

bool ConflictFinder::conflicts(const Question& question, std::span<const Entry> entries) {
  generation_ += generationStep;
  if (generation_ == 0) {
    std::ranges::fill(shadow_, 0);
    generation_ = generationStep;
  }
  const auto isAsked = [&](const Entry& entry) { return entry.view == question.viewIndex; };
  return std::ranges::any_of(
             entries,
             [&](const Entry& entry) { return isAsked(entry) && writes(entry) && conflicts<true>(question, entry); }) ||
         std::ranges::any_of(entries, [&](const Entry& entry) {
           return isAsked(entry) && !writes(entry) && conflicts<false>(question, entry);
         });
}

template <bool marks>
bool ConflictFinder::conflicts(const Question& question, const Entry& entry) {
  const Selection lanes = question.journal.lanesOf(entry);
  const std::span<const uint32_t> offsets = question.journal.offsetsOf(entry);
  const auto positionOf = [&](uint32_t lane) { return std::ranges::lower_bound(lanes, lane) - lanes.begin(); };
  const uint32_t generation = generation_;
  const uint32_t cellShift = question.cellShift;
  const uint32_t cellCount = entry.access.size >> cellShift;
  const bool atomic = commutes(entry);
  const uint32_t common = generation | (atomic ? ownerOf(modeOf(entry.access)) : 0);
  const uint32_t laneShift = atomic ? ownerBits : question.ownerShift;
  bool hasConflict = false;
  for (ptrdiff_t position = positionOf(question.firstLane), end = positionOf(question.endLane); position < end;
       ++position) {
    const uint32_t place = question.view.placeOf(offsets[position]);
    if (place == View::nowhere) continue;
    const uint32_t own = common | uint32_t{lanes[position]} >> laneShift;
    for (uint32_t& mark : std::span(shadow_).subspan(place >> cellShift, cellCount)) {
      hasConflict |= mark >= generation && mark != own;
      if (marks) mark = own;
    }
  }
  return hasConflict;
}

}  // namespace turnstile::model::lanes
