// Warp operations, where all the lanes of each mask, or else of each warp, have come to them together.
#include <algorithm>
#include <bitset>

#include "model/lanes/block_runner.h"
#include "model/rules/barrier_rule.h"

namespace turnstile::model::lanes {

bool BlockRunner::splitsWarp(const LaneSet& lanes) const {
  const uint32_t warpSize = launch_->warpSize();
  for (uint32_t first = 0; first < laneCount_; first += warpSize) {
    bool hasSome = false;
    bool lacksSome = false;
    for (uint32_t lane = first; lane < std::min(first + warpSize, laneCount_); ++lane)
      (lanes.contains(lane) ? hasSome : lacksSome) |= unfinished_.contains(lane);
    if (hasSome && lacksSome) return true;
  }
  return false;
}

// For the barrier rule. All the lanes of the warp that have not finished are at this instruction.
struct BlockRunner::OtherLanesOfWarp {
  BlockRunner& runner;
  Selection present;
  bool isWhole;

  [[nodiscard]] bool haveLeft() const { return !isWhole; }
  static bool areAtUnalignedBarriers() { return false; }
  static bool areElsewhere() { return false; }
  [[nodiscard]] bool areInOtherIterations() const { return runner.isInDivergentLoop(); }
  [[nodiscard]] bool differIn(TypedOperand value) const {
    const Input values = runner.column(value.operand);
    return std::ranges::any_of(present, [&](Lane lane) { return values[lane] != values[present.front()]; });
  }
};

void BlockRunner::warp(const Instruction& instruction) {
  const auto operation = instruction.as<WarpOperation>();
  declineUnless(!instruction.isCollective());
  countRound();
  declineUnless((!comparesIterations(operation) && !givesMask(operation)) || !isInDivergentLoop());
  const bool exchanges = operation != WarpOperation::Sync && operation != WarpOperation::Meet;
  hasExchanged_ = true;
  const uint32_t warpSize = launch_->warpSize();
  const Input masks = takesMask(operation) ? column(instruction.a) : nullptr;
  const auto maskOf = [&](uint32_t lane) { return masks != nullptr ? masks[lane] : UINT64_MAX; };
  LaneSet served;
  LaneSet absent;
  LaneSet wholeWarps;
  std::array<Lane, maxSubGroupSize> members{};
  for (const Lane lowest : group_.lanes) {
    if (served.contains(lowest)) continue;
    const uint32_t first = lowest - (lowest % warpSize);
    const uint32_t size = std::min(warpSize, laneCount_ - first);
    const uint64_t mask = maskOf(lowest);
    const auto isNamed = [&](uint32_t lane) { return (mask >> ((lane - first) % 64) & 1U) != 0; };
    declineUnless(isNamed(lowest));
    size_t count = 0;
    uint64_t round = 0;
    for (uint32_t lane = first; lane < first + size; ++lane) {
      if (!isNamed(lane)) continue;
      round = std::max(round, roundOfLane_[lane] + 1);
      if (!unfinished_.contains(lane)) continue;
      declineUnless(group_.set.contains(lane) && maskOf(lane) == mask);
      members[count++] = static_cast<Lane>(lane);
    }
    const Selection present(members.data(), count);
    for (const Lane lane : present) {
      served.add(lane);
      roundOfLane_[lane] = round;
    }
    if (count == size) wholeWarps.add(first);
    if (givesMask(operation)) {
      giveActiveMask(instruction, present);
    } else if (exchanges) {
      exchange(instruction, present, absent);
    }
    if (operation == WarpOperation::Meet)
      declineUnless(
          !findDivergence(instruction, program_, launch_->allow, OtherLanesOfWarp{*this, present, count == size}));
  }
  // The order that part of a warp establishes is left out, which can only make the block be declined.
  if (operation == WarpOperation::Sync) memory_.synchronizeWarps(wholeWarps, fenceAll);
  if (operation == WarpOperation::Meet)
    memory_.synchronizeWarps(wholeWarps, static_cast<uint32_t>(uniform(instruction.a)));
  if (group_.set == unfinished_) fuel_ = program_.fuelPerTurn;
  if (!exchanges || !instruction.result.exists()) return;
  copyColumn(group_.lanes, at(instruction.result).overwrite(group_), scratch_.data());
  if (!absent.isEmpty()) at(instruction.result).markUnusable(absent);
}

// The interpreter asks the search once whether the lanes split here, and the answer lasts for the execution.
void BlockRunner::giveActiveMask(const Instruction& instruction, Selection members) {
  const uint32_t warpSize = launch_->warpSize();
  declineUnless(warpSize <= 64);
  bool splits = false;
  if (instruction.as<WarpOperation>() == WarpOperation::ActiveMask && members.size() > 1) {
    const auto choice = launch_->state.lastingChoices.find(pc_);
    declineUnless(choice != launch_->state.lastingChoices.end());
    splits = choice->second != 0;
  }
  uint64_t mask = 0;
  for (const Lane lane : members) mask |= scratch_[lane] = uint64_t{1} << lane % warpSize;
  if (!splits) fillColumn(members, scratch_.data(), mask);
  ++effects_->steps;  // one lane executes it again once all have come
}

// Leaves the results in `scratch_`.
void BlockRunner::exchange(const Instruction& instruction, Selection members, LaneSet& absent) {
  const Input offered = column(instruction.b);
  const auto operation = instruction.as<WarpOperation>();
  const uint32_t warpSize = launch_->warpSize();
  const uint32_t first = members.front() - (members.front() % warpSize);
  if (shuffles(operation)) {
    const Input sources = column(instruction.c);
    std::bitset<maxSubGroupSize> present;
    for (const Lane lane : members) present[lane - first] = true;
    for (const Lane lane : members) {
      if (sources[lane] < warpSize && present[sources[lane]]) {
        scratch_[lane] = offered[first + sources[lane]];
      } else {
        absent.add(lane);
      }
    }
    return;
  }
  const uint64_t lowest = first + (instruction.c.exists() ? uniform(instruction.c) : 0);
  const auto lanesWhere = [&](auto holds) {
    uint64_t bits = 0;
    for (const Lane lane : members) bits |= lane - lowest < 64 ? uint64_t{holds(offered[lane])} << (lane - lowest) : 0;
    return bits;
  };
  if (operation == WarpOperation::Match) {
    for (const Lane lane : members) scratch_[lane] = lanesWhere([&](uint64_t value) { return value == offered[lane]; });
  } else {
    fillColumn(members, scratch_.data(), lanesWhere([](uint64_t vote) { return vote != 0; }));
  }
}

}  // namespace turnstile::model::lanes
