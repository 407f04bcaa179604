#include "model/machine/sync/warps.h"

#include <fmt/core.h>
#include <algorithm>

#include "model/machine/interruptions.h"
#include "model/rules/barrier_rule.h"

namespace turnstile::model {
namespace {

uint32_t iterationOf(const Thread& thread, const Iteration& loop) {
  const auto own = std::ranges::find_if(
      thread.iterations, [&](const Iteration& each) { return each.depth == loop.depth && each.head == loop.head; });
  return own == thread.iterations.end() ? 0 : own->count;
}

bool canStillMove(const Thread& lane) { return lane.status <= Status::Deciding; }
bool isPaused(const Thread& lane) { return lane.status == Status::Paused || lane.status == Status::Preempted; }

// Until it has decided a mask, the choice of a call is kept apart: so far, either outcome has given the same execution.
uint32_t keyOfChoice(const State& state, const Thread& lane) {
  return state.lastingChoices.contains(lane.pc) ? lane.pc : ~lane.pc;
}

}  // namespace

std::span<Thread> Warps::warpOf(Thread& thread) const {
  const uint32_t first = thread.rank - laneOf(thread);
  return std::span(thread.block->threads)
      .subspan(first, std::min(warpSizeOf(*thread.block), thread.block->range.count - first));
}

// Code is laid out in source order, so the lane that the others wait for is the one in the earliest iteration of the
// loops that count them, and then the earliest in the text.
bool Warps::isBehind(const Thread& a, const Thread& b) const {
  const size_t common = std::min(a.callers.size(), b.callers.size());
  const bool areInOneIteration = a.iterations == b.iterations;
  for (size_t depth = 0; depth <= common; ++depth) {
    const auto [early, late] = std::minmax({a.pcAtDepth(depth), b.pcAtDepth(depth)});
    const Iteration* outermost = nullptr;
    for (const Thread* lane : {&a, &b}) {
      for (const Iteration& loop : areInOneIteration ? std::span<const Iteration>() : lane->iterations) {
        const bool holdsBoth = loop.depth == depth && loop.head <= early && late <= program_.loopEnds[loop.head];
        if (!holdsBoth || iterationOf(a, loop) == iterationOf(b, loop)) continue;
        if (outermost == nullptr || loop.head < outermost->head) outermost = &loop;
      }
    }
    if (outermost != nullptr) return iterationOf(a, *outermost) < iterationOf(b, *outermost);
    if (early != late) return a.pcAtDepth(depth) == early;
  }
  return false;
}

// The thread, and the lanes that wait at the same place.
std::vector<Thread*> Warps::lanesWith(Thread& thread) const {
  std::vector<Thread*> group;
  for (Thread& lane : warpOf(thread)) {
    if (&lane == &thread || (lane.status == Status::AtWarp && !isBehind(lane, thread) && !isBehind(thread, lane)))
      group.push_back(&lane);
  }
  return group;
}

void Warps::execute(Thread& thread, const Instruction& instruction) {
  const auto operation = instruction.as<WarpOperation>();
  if (givesMask(operation) && thread.gathered) return giveActiveMask(thread);
  if (instruction.isCollective() && thread.gathered) return collectives_.run(thread, instruction);
  const uint64_t mask =
      pin(thread, instruction.a, takesMask(operation) ? "the mask of a warp operation" : "the flags of a barrier");
  pin(thread, instruction.c, "the lane of a shuffle");
  if (!shuffles(operation)) pinVote(thread, instruction.b);
  for (const TypedOperand& uniform : uniformInputsOf(instruction, program_))
    pin(thread, uniform.operand, "a collective operation");
  if (takesMask(operation) && (mask >> laneOf(thread) & 1U) == 0) {
    throw Fault(ViolationKind::WarpMask,
                fmt::format("{} is lane {}, which is not in its own mask {:#x}", describer_.thread(thread.id),
                            laneOf(thread), mask & types::bits(program_.rules.warpSize).mask()));
  }
  scheduler_.block(thread, Status::AtWarp);
}

bool Warps::isFreeToSplit(const Thread& lane) const {
  return current(lane).as<WarpOperation>() == WarpOperation::ActiveMask && !settings_.allow.warpLockstep;
}

// Any of the lanes that could have come together may have. The two extremes are tried.
void Warps::giveActiveMask(Thread& thread) {
  const std::vector<Thread*> group = lanesWith(thread);
  uint64_t mask = 0;
  for (const Thread* lane : group) mask |= uint64_t{1} << laneOf(*lane);
  const bool mayWait = std::ranges::any_of(warpOf(thread), isPaused);
  const bool maySplit = isFreeToSplit(thread) && (group.size() > 1 || mayWait);
  const uint32_t key = keyOfChoice(state_, thread);
  const std::optional<uint32_t> splits = maySplit ? scheduler_.chooseLastingly(thread, key, 2) : 0;
  if (!splits) return;
  if (maySplit) {
    listener_.remarked(
        Remark::Assumption, {},
        "each call for the active mask always gives all lanes that can converge, or always each lane alone");
  }
  thread.gathered = false;
  if (maySplit && mayWait && *splits == 0) return scheduler_.block(thread, Status::AtWarp);
  if (maySplit && key != thread.pc) {
    state_.lastingChoices.erase(key);
    state_.lastingChoices[thread.pc] = *splits;
    state_.skeletonChanged = true;
  }
  for (Thread* lane : group) {
    finish(*lane, Value::of(*splits != 0 ? uint64_t{1} << laneOf(*lane) : mask));
    scheduler_.wake(*lane);
  }
}

void Warps::settle(Block& block) {
  for (uint32_t first = 0; first < block.range.count; first += warpSizeOf(block)) {
    const std::span<Thread> lanes = warpOf(block.threads[first]);
    uint64_t tried = 0;
    for (Thread& lane : lanes) {
      if (lane.status != Status::AtWarp || !takesMask(current(lane).as<WarpOperation>())) continue;
      const uint64_t mask = read(lane, current(lane).a).bits;
      if (mask != std::exchange(tried, mask)) exchange(lane);
    }
    if (std::ranges::none_of(lanes, canStillMove)) {
      converge(lanes);
    } else {
      leavePausedLanes(lanes);
    }
  }
}

// A lane that goes on alone must not wait for the others, or their operations would always come before its own.
void Warps::leavePausedLanes(std::span<Thread> lanes) {
  if (std::ranges::any_of(lanes, [](const Thread& lane) { return canStillMove(lane) && !isPaused(lane); })) return;
  const auto waiting = std::ranges::find_if(lanes, [&](const Thread& lane) {
    if (lane.status != Status::AtWarp) return false;
    if (!isFreeToSplit(lane)) return current(lane).as<WarpOperation>() == WarpOperation::ArrivedMask;
    const auto splits = state_.lastingChoices.find(keyOfChoice(state_, lane));
    return splits == state_.lastingChoices.end() || splits->second != 0;
  });
  if (waiting == lanes.end()) return;
  waiting->gathered = true;
  scheduler_.wake(*waiting);
}

void Warps::exchange(Thread& first) {
  const Instruction& instruction = current(first);
  const uint64_t mask = read(first, instruction.a).bits;
  std::vector<Thread*> group;
  for (Thread& lane : warpOf(first)) {
    if ((mask >> laneOf(lane) & 1U) == 0 || lane.status == Status::Done) continue;
    if (lane.status != Status::AtWarp || current(lane).variant != instruction.variant) return;
    if (read(lane, current(lane).a).bits != mask) return;
    group.push_back(&lane);
  }
  if (instruction.as<WarpOperation>() == WarpOperation::Sync) monitor_.on(event::LanesSynchronized{group});
  complete(group);
}

void Warps::complete(std::span<Thread* const> group) {
  const auto operation = current(*group.front()).as<WarpOperation>();
  const bool isShared = operation == WarpOperation::Ballot || operation == WarpOperation::ConvergedBallot;
  if (operation != WarpOperation::Sync && code_.features().hasPhases) monitor_.on(event::LanesMet{group});
  std::vector<Value> results;
  results.reserve(group.size());
  for (Thread* lane : group)
    results.push_back(isShared && !results.empty() ? results.front() : exchanged(*lane, group));
  for (size_t i = 0; i < group.size(); ++i) {
    finish(*group[i], results[i]);
    scheduler_.wake(*group[i]);
  }
}

Value Warps::exchanged(Thread& lane, std::span<Thread* const> group) {
  const Instruction& instruction = current(lane);
  const auto operation = instruction.as<WarpOperation>();
  const auto offered = [&](Thread& other) { return read(other, current(other).b); };
  if (operation == WarpOperation::Sync) return {};
  if (shuffles(operation)) {
    const uint64_t source = lane.rank - laneOf(lane) + read(lane, instruction.c).bits;
    const auto found = std::ranges::lower_bound(group, source, {}, &Thread::rank);
    return found != group.end() && (*found)->rank == source ? offered(**found)
                                                            : Value::undefinedBy(InstructionId{lane.pc});
  }
  Value lanes;
  const uint64_t firstLane = instruction.c.exists() ? read(lane, instruction.c).bits : 0;
  for (Thread* other : group) {
    const uint64_t bit = laneOf(*other) - firstLane < 64 ? uint64_t{1} << (laneOf(*other) - firstLane) : 0;
    if (!offered(*other).isConcrete() || (operation == WarpOperation::Match && !offered(lane).isConcrete())) {
      lanes.unknown |= bit;
      continue;
    }
    const bool counts =
        operation == WarpOperation::Match ? offered(*other) == offered(lane) : offered(*other).bits != 0;
    if (counts) lanes.bits |= bit;
  }
  return lanes;
}

// No lane of the warp can move by itself, so those that only wait for stragglers go on.
void Warps::converge(std::span<Thread> lanes) {
  const auto waitsForStragglers = [&](const Thread& lane) {
    if (lane.status != Status::AtWarp) return lane.status == Status::InLockstep;
    const auto operation = current(lane).as<WarpOperation>();
    return !takesMask(operation) && operation != WarpOperation::Meet && operation != WarpOperation::Collective;
  };
  Thread* last = nullptr;
  for (Thread& lane : lanes) {
    if (waitsForStragglers(lane) && (last == nullptr || isBehind(lane, *last))) last = &lane;
  }
  if (last == nullptr) return barriers_.settleWarp(lanes);
  if (last->status == Status::AtWarp && !givesMask(current(*last).as<WarpOperation>()))
    return complete(lanesWith(*last));
  std::vector<Thread*> group = {last};
  if (last->status == Status::InLockstep) {
    group.clear();
    for (Thread& lane : lanes) {
      if (lane.status == Status::InLockstep && !isBehind(*last, lane)) group.push_back(&lane);
    }
    monitor_.on(event::LanesSynchronized{group});
  }
  for (Thread* lane : group) {
    lane->gathered = true;
    scheduler_.wake(*lane);
  }
}

bool Warps::gathers(Thread& thread) {
  if (thread.block->range.count == 1 || thread.holdsLock) return false;
  if (std::exchange(thread.gathered, false)) return false;
  state_.setStatus(thread, Status::InLockstep);
  return true;
}

}  // namespace turnstile::model
