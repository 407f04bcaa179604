#include "model/machine/sync/deadlocks.h"

#include <fmt/core.h>
#include <algorithm>
#include <set>

namespace turnstile::model {
namespace {

std::string explainUnstartedBlocks(const State& state) {
  for (const auto& task : state.tasks) {
    if (task->blocks.size() < task->shape().mostResident || !task->hasUnstartedBlocks()) continue;
    return fmt::format("; the device holds only {} of the launch's {} blocks, so block {} cannot start",
                       task->shape().mostResident, task->shape().blockCount(), task->startedBlocks);
  }
  return {};
}

}  // namespace

bool Deadlocks::concludeExecution() {
  std::vector<const Thread*> stuck;
  bool isCutShort = false;
  state_.forEachThread([&](Thread& thread) {
    isCutShort |= thread.status == Status::Stopped;
    if (thread.status != Status::Done) stuck.push_back(&thread);
  });
  // A thread that is blocked with the lock would have kept the stopped ones from getting as far as they did.
  const Thread* holder = state_.lockHolder;
  if (isCutShort && (holder == nullptr || holder->status == Status::Stopped)) return false;
  if (stuck.empty()) {
    for (const auto& object : state_.objects) {
      if (object && object->role == Role::Heap && !object->freed) diagnostics_.reportLeak(*object, nullptr);
    }
    return true;
  }
  const auto inWarp = std::ranges::find(stuck, Status::AtWarp, &Thread::status);
  if (holder != nullptr) {
    diagnostics_.report(ViolationKind::Deadlock,
                        describer_.thread(holder->id) + " is blocked inside an atomic section, so no thread can run",
                        describer_.locateAll({&holder, 1}));
  } else if (inWarp != stuck.end() && isMaskMismatch(*state_.findThread((*inWarp)->id))) {
    Thread& lane = *state_.findThread((*inWarp)->id);
    std::vector<const Thread*> lanes = {&lane};
    for (const Thread& other : warps_.warpOf(lane)) {
      if (&other != &lane && other.status != Status::Done) lanes.push_back(&other);
    }
    std::ranges::sort(lanes, {}, &Thread::id);
    diagnostics_.report(ViolationKind::WarpMask,
                        fmt::format("{} waits for lanes of its mask {:#x} that never make the same call with that mask",
                                    describer_.thread(lane.id),
                                    read(lane, current(lane).a).bits & types::bits(program_.rules.warpSize).mask()),
                        describer_.locateAll(lanes));
  } else {
    // Those that the search has tried in vain are at false guards.
    for (const Thread* thread : stuck) {
      if (thread->status == Status::Paused) state_.setStatus(*state_.findThread(thread->id), Status::Guarded);
    }
    diagnostics_.report(ViolationKind::Deadlock,
                        "no thread can move" + explainPhases(stuck) + explainUnstartedBlocks(state_),
                        describer_.locateAll(stuck));
  }
  return true;
}

std::string Deadlocks::explainPhases(std::span<const Thread* const> stuck) const {
  constexpr size_t maxBarriersNamed = 3;
  std::string text;
  std::set<uint64_t> named;
  for (const Thread* thread : stuck) {
    if (named.size() == maxBarriersNamed || named.contains(thread->awaited)) continue;
    const std::string phase = countingBarriers_.describeWait(*thread);
    if (phase.empty()) continue;
    named.insert(thread->awaited);
    text += fmt::format("; in {}, {}", describer_.block(*thread->block), phase);
  }
  return text;
}

// A lane may also wait for one that is stuck for a reason of its own, which is then the better explanation.
bool Deadlocks::isMaskMismatch(Thread& lane) const {
  if (!takesMask(current(lane).as<WarpOperation>())) return false;
  return std::ranges::all_of(warps_.warpOf(lane), [](const Thread& other) {
    return other.status == Status::AtWarp || other.status == Status::AtBarrier || other.status == Status::Done;
  });
}

void Deadlocks::concludeCycle() {
  if (state_.lockHolder != nullptr && !state_.alone) policy_.needPoint(InstructionId{state_.lockHolder->sectionEntry});
  if (program_.rules.mayLoopForEver || failures_.mayEndByTimeout()) return;
  std::vector<const Thread*> threads;
  bool isCutShort = false;
  state_.forEachThread([&](Thread& thread) {
    // A lane would not wait for ever for the active mask. The execution in which it goes on alone shows what follows,
    // unless that call has already given a mask of several lanes.
    const bool awaitsMask = thread.status == Status::AtWarp && warps_.isFreeToSplit(thread);
    if (awaitsMask && state_.lastingChoices.contains(thread.pc)) {
      listener_.gaveUp(describer_.place(describer_.siteOf(thread)) +
                       ": threads spin while a lane waits for them to give the active mask, and may spin for ever");
    }
    isCutShort |= thread.status == Status::Stopped || awaitsMask;
    if (thread.status != Status::Done) threads.push_back(&thread);
  });
  if (isCutShort && state_.lockHolder == nullptr) return;
  std::ranges::stable_partition(threads, [](const Thread* thread) { return thread->status <= Status::Deciding; });
  diagnostics_.report(ViolationKind::Deadlock,
                      "threads spin for ever, however fairly they are scheduled" + explainUnstartedBlocks(state_),
                      describer_.locateAll(threads));
}

}  // namespace turnstile::model
