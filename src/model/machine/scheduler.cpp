#include "model/machine/scheduler.h"

#include <algorithm>
#include <bit>

#include "model/machine/interruptions.h"

namespace turnstile::model {
namespace {

constexpr uint32_t maxTurnsInArms = 256;
constexpr uint32_t fullTurnsPerMove = 8;
constexpr uint32_t maxTurnDivisor = 256;
constexpr uint32_t roundsPerLimitCheck = 1 << 8;
constexpr uint32_t roundsPerLimitCheckIfLarge = 1 << 3;
constexpr size_t threadsOfALargeBlock = 64;

}  // namespace

void Scheduler::beginMove() {
  preemptions_ = 0;
  rounds_ = {};
}

void Scheduler::beginMove(const Thread& chosen, std::optional<uint32_t> outcome) {
  beginMove();
  chosen_ = &chosen;
  chosenStep_ = record_.steps + 1;
  inChosenSection_ = chosen.status != Status::Deciding;
  outcome_ = outcome;
}

void Scheduler::clearQueue() {
  for (Block* block : runnable_) block->queued = false;
  runnable_.clear();
  chosen_ = nullptr;
}

Stop Scheduler::endMove() {
  if (stop_) return *std::exchange(stop_, std::nullopt);
  if (preemptions_ == 0) return {};
  if (state_.lockHolder != nullptr) {
    return {state_.lockHolder->status == Status::Preempted ? Stop::Kind::Running : Stop::Kind::Scheduling};
  }
  bool hasChoice = false;
  state_.forEachBlock(
      [&](Block& block) { hasChoice |= block.count(Status::Paused) + block.count(Status::Undecided) != 0; });
  return {hasChoice ? Stop::Kind::Scheduling : Stop::Kind::Running};
}

void Scheduler::enqueueAll() {
  state_.forEachBlock([&](Block& block) { enqueue(block); });
  hasUnstartedBlocks_ = true;
}

void Scheduler::dequeue(Block& block) {
  if (std::exchange(block.queued, false)) std::erase(runnable_, &block);
}

// It counts as queued until it has run, so that waking its own threads does not queue it again.
Block* Scheduler::nextBlock() {
  if (runnable_.empty()) return nullptr;
  Block* block = runnable_.front();
  runnable_.pop_front();
  return block;
}

Task* Scheduler::nextTaskToStart() {
  if (!hasUnstartedBlocks_) return nullptr;
  const auto task = std::ranges::find_if(state_.tasks, &Task::canStartBlock);
  hasUnstartedBlocks_ = task != state_.tasks.end();
  return hasUnstartedBlocks_ ? task->get() : nullptr;
}

void Scheduler::beginRound(const Block& block) {
  const uint32_t round = ++rounds_[block.isGrid ? 1 : 0];
  // One round of a large block can be a million steps, and a strategy's turn must end near its budget.
  const bool isLarge = block.threads.size() >= threadsOfALargeBlock;
  if (round % roundsPerLimitCheck == 0 || (isLarge && round % roundsPerLimitCheckIfLarge == 0))
    listener_.stillRunning();
}

void Scheduler::beginTurn(const Thread& thread) {
  turnsInArms_ = 0;
  // Threads that keep waking each other never use up a turn, so in the end their turns are cut short.
  const bool isCutShort = rounds_[thread.block->isGrid ? 1 : 0] > program_.fuelPerTurn / 4;
  // Turns also shrink as more are used up, or a grid that spins would take minutes for one round.
  const uint32_t divisor = std::min(std::bit_floor(1 + (preemptions_ / fullTurnsPerMove)), maxTurnDivisor);
  fuel_ = isCutShort ? 1 : program_.fuelPerTurn >> std::countr_zero(divisor);
}

void Scheduler::wake(Thread& thread) {
  state_.setStatus(thread, Status::Ready);
  enqueue(*thread.block);
}

void Scheduler::pause(Thread& thread) { state_.setStatus(thread, Status::Paused); }

void Scheduler::block(Thread& thread, Status status) {
  if (thread.holdsLock && (thread.yielded || program_.rules.blockingReleasesAtomic)) state_.setLock(thread, false);
  // No thread can run now, so the others must get the chance to run before the section.
  if (hasRival(thread)) policy_.needPoint(InstructionId{thread.sectionEntry});
  state_.setStatus(thread, status);
}

void Scheduler::stop(Thread& thread) {
  if (hasRival(thread)) policy_.needPoint(InstructionId{thread.sectionEntry});
  state_.setStatus(thread, Status::Stopped);
}

void Scheduler::preempt(Thread& thread) {
  if (!arms_.isEmpty()) {
    if (++turnsInArms_ > maxTurnsInArms) throw Unmodelled("a long loop in a branch on opaque data");
    fuel_ = program_.fuelPerTurn;
    return listener_.stillRunning();
  }
  state_.setStatus(thread, Status::Preempted);
  ++preemptions_;
  listener_.stillRunning();
}

void Scheduler::split(Thread& thread, prover::Term condition) {
  if (thread.holdsLock || isChosenStep(thread) || state_.alone || thread.block->isGrid)
    return requestDecision(thread, 2, condition);
  // The others run first, since this one may split for ever. In a grid, all would come to ask the same question.
  state_.setStatus(thread, Status::Undecided);
}

bool Scheduler::mustPause(const Thread& thread, const Instruction& instruction) const {
  return !thread.holdsLock && !state_.alone && !isChosenStep(thread) && mayConcernOthers(thread, instruction) &&
         !thread.isFailingInSeries();
}

bool Scheduler::mayConcernOthers(const Thread& thread, const Instruction& instruction) const {
  if (instruction.op == Op::Allocate) return program_.variables[instruction.x].isOnDeviceHeap();
  const Accesses accesses = instruction.traits().accesses;
  const bool hasOnePointer = instruction.op == Op::Free || accesses == Accesses::Loads || accesses == Accesses::Stores;
  if (hasOnePointer && instruction.a.isRegister())
    return !isPrivatePointer(thread.registers[thread.base + instruction.a.index()].knownBits());
  if (instruction.op == Op::Return) {
    const size_t kept = thread.callers.empty() ? 0 : thread.callers.back().frameObjectCount;
    return std::any_of(thread.frameObjects.begin() + static_cast<ptrdiff_t>(kept), thread.frameObjects.end(),
                       isNamedPointer);
  }
  return true;
}

bool Scheduler::hasRival(const Thread& thread) const { return !state_.alone && thread.holdsLock; }

// Nothing stops inside an atomic section, so where instructions of this family are points, its entry has to be one.
void Scheduler::passPointOn(const Thread& thread, Family family) {
  if (hasRival(thread) && code_.hasPoints(family)) policy_.needPoint(InstructionId{thread.sectionEntry});
}

void Scheduler::requestDecision(Thread& thread, uint32_t outcomes, prover::Term condition) {
  if (hasRival(thread)) policy_.needPoint(InstructionId{thread.sectionEntry});
  state_.setStatus(thread, Status::Deciding);
  stop_ = Stop{Stop::Kind::Decision, outcomes, condition};
}

std::optional<uint32_t> Scheduler::choose(Thread& thread, uint32_t outcomes) {
  if (outcomes == 1) return 0;
  Director* director = settings_.director;
  if (outcomes != 0 && director != nullptr && director->makesChoices()) {
    const std::optional<uint32_t> outcome = director->choose(thread, outcomes);
    if (!outcome) pause(thread);
    return outcome;
  }
  if (isChosenStep(thread) && outcome_) {
    if (director != nullptr) director->chosen(thread, *outcome_);
    return std::exchange(outcome_, std::nullopt);
  }
  if (outcomes == 0) {
    state_.setStatus(thread, Status::Stopped);
    excludeExecution();
  } else if (thread.holdsLock || isChosenStep(thread) || state_.alone) {
    requestDecision(thread, outcomes, {});
  } else {
    pause(thread);
  }
  return std::nullopt;
}

std::optional<uint32_t> Scheduler::chooseAtOnce(Thread& thread, uint32_t outcomes) {
  const std::optional<uint32_t> outcome = choose(thread, outcomes);
  const bool isDirected = settings_.director != nullptr && settings_.director->makesChoices();
  if (thread.status == Status::Paused && !isDirected) requestDecision(thread, outcomes, {});
  return outcome;
}

std::optional<uint32_t> Scheduler::decide(Thread& thread, uint32_t outcomes) {
  if (isChosenStep(thread) && outcome_) return std::exchange(outcome_, std::nullopt);
  requestDecision(thread, outcomes, {});
  return std::nullopt;
}

std::optional<uint32_t> Scheduler::chooseLastingly(Thread& thread, uint32_t key, uint32_t outcomes) {
  if (const auto made = state_.lastingChoices.find(key); made != state_.lastingChoices.end()) return made->second;
  const std::optional<uint32_t> outcome = chooseAtOnce(thread, outcomes);
  if (outcome) state_.lastingChoices[key] = *outcome;
  state_.skeletonChanged |= outcome.has_value();
  return outcome;
}

void Scheduler::beginSection(Thread& thread) {
  if (thread.atomicDepth++ == 0) {
    thread.sectionEntry = thread.pc;
    state_.setLock(thread, true);
    inChosenSection_ &= isChosenStep(thread);
  }
  finish(thread);
}

void Scheduler::endSection(Thread& thread) {
  if (--thread.atomicDepth == 0) state_.setLock(thread, false);
  inChosenSection_ = false;
  finish(thread);
}

bool Scheduler::enterSection(Thread& thread) {
  const bool isChosen = &thread == chosen_ && record_.steps + 1 == chosenStep_;
  const bool isPoint = code_.isPoint(thread.pc) && !isChosen;
  if (!state_.alone && (settings_.director != nullptr ? !settings_.director->begins(thread, isPoint) : isPoint)) {
    pause(thread);
    return false;
  }
  thread.sectionEntry = thread.pc;
  state_.setLock(thread, true);
  return true;
}

void Scheduler::await(Thread& thread, const Instruction& instruction) {
  if (evaluator_.holds(read(thread, instruction.a), "a guard")) {
    thread.yielded = false;
    inChosenSection_ = false;
    return finish(thread);
  }
  thread.pc = instruction.x;
  const bool isUntouched = inChosenSection_ && thread.sectionEntry == thread.pc;
  if (--thread.atomicDepth == 0) state_.setLock(thread, false);
  block(thread, Status::Guarded);
  if (thread.holdsLock) return;
  // Whoever changes the guard would conflict with the whole section, whose entry is no place to try it again.
  if (thread.sectionEntry != thread.pc && !state_.alone) policy_.needPoint(InstructionId{thread.pc});
  if (!code_.isPoint(thread.pc)) return;
  // Others write what the guard reads, so the search tries it again in every state.
  pause(thread);
  if (isUntouched) stop_ = Stop{Stop::Kind::Disabled};
}

void Scheduler::yield(Thread& thread) {
  finish(thread);
  if (!thread.holdsLock) return;
  thread.yielded = true;
  if (state_.alone) return;
  state_.setLock(thread, false);
  if (!code_.isPoint(thread.pc)) policy_.needPoint(InstructionId{thread.pc});
  pause(thread);
}

}  // namespace turnstile::model
