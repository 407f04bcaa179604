#include "model/machine/sync/barriers.h"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "model/rules/barrier_rule.h"

namespace turnstile::model {
namespace {

void dropFinishedLoops(Thread& thread, const Program& program) {
  std::erase_if(thread.iterations, [&](const Iteration& iteration) {
    const uint32_t pc = thread.pcAtDepth(iteration.depth);
    return pc < iteration.head || pc > program.loopEnds[iteration.head];
  });
}

// Blocks need not pass equal numbers of their own barriers in a loop that a wider group meets in.
void forgetIterations(Thread& thread, const Program& program, bool awaitsWiderGroup) {
  if (!awaitsWiderGroup) return thread.iterations.clear();
  std::erase_if(thread.iterations, [&](const Iteration& iteration) {
    return !program.code[program.loopEnds[iteration.head]].flags.cooperative;
  });
}

const char* describeAtCollective(Divergence divergence) {
  switch (divergence) {
    case Divergence::LeftKernel: return "some have left the kernel, or the block has too few";
    case Divergence::OtherBarrier: return "some are elsewhere";
    case Divergence::OtherIteration: return "some are in another iteration of a loop";
    default: return "their operands differ where they must be equal";
  }
}

bool isAllAtBarrier(const Block& block) { return block.count(Status::AtBarrier) == block.unfinished(); }

Thread& firstAtBarrier(Block& block) { return *std::ranges::find(block.threads, Status::AtBarrier, &Thread::status); }

// One thread of the group, as the barrier rule compares it with the first.
struct OtherThread {
  const Program& program;
  Thread& first;
  Thread& other;
  bool lacksThreads;
  bool comparesIterations = true;

  [[nodiscard]] bool haveLeft() const { return lacksThreads; }
  [[nodiscard]] bool areAtUnalignedBarriers() const { return program.code[other.pc].isUnaligned(); }
  [[nodiscard]] bool areElsewhere() const {
    return other.pc != first.pc || !std::ranges::equal(other.callers, first.callers, {}, &Caller::pc, &Caller::pc);
  }
  [[nodiscard]] bool areInOtherIterations() const {
    if (!comparesIterations || other.iterations == first.iterations) return false;
    dropFinishedLoops(other, program);
    return other.iterations != first.iterations;
  }
  [[nodiscard]] bool differIn(TypedOperand value) const {
    return value.operand.isRegister() && other.frame()[value.operand.index()] != first.frame()[value.operand.index()];
  }
};

}  // namespace

void Barriers::arrive(Thread& thread, const Instruction& instruction) {
  // Whatever might split the search is settled now, so that the barrier can complete without the threads.
  pin(thread, instruction.a, "the flags of a barrier");
  pinVote(thread, instruction.b);
  for (const TypedOperand& uniform : listOf(instruction).inputs) pin(thread, uniform.operand, "a collective operation");
  if (scheduler_.hasRival(thread)) policy_.needPoints(Family::Barriers);
  scheduler_.passPointOn(thread, Family::Barriers);
  if (thread.holdsLock && thread.block->count(Status::AtBarrier) + 1 == thread.block->unfinished()) {
    state_.setStatus(thread, Status::AtBarrier);
    settle(*thread.block);
    if (thread.status != Status::AtBarrier) return;
  }
  scheduler_.block(thread, Status::AtBarrier);
}

void Barriers::settle(Block& block) {
  Block* const self = &block;
  const Group alone(&self, 1);
  if (!isAllAtBarrier(block) || !agree(alone, false)) return;
  Thread& first = firstAtBarrier(block);
  const auto scope = current(first).as<Scope>();
  if (!state_.barriers.empty() && read(first, current(first).a).bits != 0 &&
      countingBarriers_.overlapsCountedUse(block))
    return reportDivergence(alone, "may come to its barrier while some of its warps use that barrier with a count");
  // The narrower groups come first, since some of their threads may wait at a barrier of their own.
  const Task& task = *block.task;
  std::vector<Block*> group;
  for (Scope inner = Scope::Block; inner < std::min(scope, Scope::Device);) {
    inner = static_cast<Scope>(raw(inner) + 1);
    const uint32_t size = task.shape().blocksInGroup(inner);
    if (size == 1) continue;
    if (task.shape().firstOfGroup(block.index, inner) + size > task.startedBlocks) return;
    group.clear();
    for (const auto& member : task.groupOf(block.index, inner)) {
      if (!isAllAtBarrier(*member) || member->unfinished() == 0) return;
      group.push_back(member.get());
    }
    if (!agree(group, group.size() < size)) return;
  }
  pass(group.empty() ? alone : group, first);
}

void Barriers::settleWarp(std::span<Thread> lanes) {
  Block& block = *lanes.front().block;
  const uint32_t warpSize = block.task->shape().warpSizeOr(program_.rules.warpSize);
  // The size of the group that the lane waits for, if any.
  const auto sizeAt = [&](const Thread& lane) -> uint32_t {
    if (lane.status != Status::AtWarp) return 0;
    const Instruction& instruction = current(lane);
    if (instruction.isCollective()) return program_.collectives[instruction.x].members;
    return instruction.as<WarpOperation>() == WarpOperation::Meet ? warpSize : 0;
  };
  const auto first = std::ranges::find_if(lanes, [&](const Thread& lane) { return sizeAt(lane) != 0; });
  if (first == lanes.end()) return;
  const auto haveAllCome = [&](std::span<Thread> group, uint32_t size) {
    return std::ranges::all_of(group | std::views::reverse, [&](const Thread& lane) {
      return sizeAt(lane) >= size || lane.status == Status::AtBarrier || lane.status == Status::Done;
    });
  };
  const uint32_t size = sizeAt(*first);
  if (!haveAllCome(lanes, warpSize)) return;
  if (std::ranges::any_of(lanes, [&](const Thread& lane) { return sizeAt(lane) != size; }))
    return settleLanes(lanes, *first, true);
  const uint32_t start = first->rank - (first->rank % size);
  lanes = std::span(block.threads).subspan(start, std::min(size, block.range.count - start));
  if (haveAllCome(lanes, size)) settleLanes(lanes, *first, lanes.size() == size);
}

void Barriers::settleLanes(std::span<Thread> lanes, Thread& first, bool isWhole) {
  std::vector<Thread*> group;
  group.reserve(lanes.size());
  for (Thread& lane : lanes) group.push_back(&lane);
  const Instruction& barrier = current(first);
  const bool lacksThreads =
      std::ranges::count(lanes, Status::Done, &Thread::status) != 0 || (barrier.isCollective() && !isWhole);
  const uint32_t warpSize = first.block->task->shape().warpSizeOr(program_.rules.warpSize);
  dropFinishedLoops(first, program_);
  Thread* leader = &first;
  for (Thread& lane : lanes) {
    if (lane.status == Status::Done) continue;
    // Each warp counts iterations from its own last meeting, so only its lanes can be compared in that.
    const bool isInSameWarp = lane.rank / warpSize == leader->rank / warpSize;
    const auto divergence = findDivergence(barrier, program_, settings_.allow,
                                           OtherThread{program_, *leader, lane, lacksThreads, isInSameWarp});
    if (!isInSameWarp) dropFinishedLoops(*(leader = &lane), program_);
    if (!divergence) continue;
    const std::string block = describer_.block(*first.block);
    if (!barrier.isCollective())
      return reportDivergence(
          group, fmt::format("sub-group {} of {} {}", first.rank / warpSize, block, describe(*divergence)));
    const Collective& collective = program_.collectives[barrier.x];
    return reportDivergence(
        group, fmt::format("all {} threads of {} {} of {} must execute the same `{}`, but {}", collective.members,
                           collective.members == warpSize ? "warp" : "warpgroup", first.rank / collective.members,
                           block, collective.name, describeAtCollective(*divergence)));
  }
  std::erase_if(group, [](const Thread* lane) { return lane->status == Status::Done; });
  for (Thread* lane : group) {
    // No other warp is compared with these in such a loop, and without the count a spin comes back to an equal state.
    std::erase_if(lane->iterations,
                  [&](const Iteration& loop) { return program_.code[program_.loopEnds[loop.head]].flags.fresh; });
  }
  if (barrier.isCollective()) {
    lanes.front().gathered = true;
    return scheduler_.wake(lanes.front());
  }
  const auto spaces = static_cast<uint32_t>(read(first, barrier.a).bits);
  if (spaces != 0) monitor_.on(event::LanesSynchronized{group, spaces});
  for (Thread* lane : group) {
    finish(*lane);
    scheduler_.wake(*lane);
  }
}

bool Barriers::agree(Group group, bool lacksBlocks) {
  Thread& first = firstAtBarrier(*group.front());
  const Instruction& barrier = current(first);
  dropFinishedLoops(first, program_);
  for (Block* block : group) {
    const bool lacksThreads = lacksBlocks || block->count(Status::Done) != 0;
    for (Thread& thread : block->threads) {
      if (thread.status != Status::AtBarrier) continue;
      const auto divergence =
          findDivergence(barrier, program_, settings_.allow, OtherThread{program_, first, thread, lacksThreads});
      if (!divergence) continue;
      const bool isOfBlocks = lacksBlocks && divergence == Divergence::LeftKernel;
      reportDivergence(
          group, isOfBlocks ? "waits at a barrier, but other blocks have left the kernel" : describe(*divergence));
      return false;
    }
  }
  return true;
}

void Barriers::pass(Group group, Thread& first) {
  const Instruction& barrier = current(first);
  state_.lookups.noteOthers();
  monitor_.on(event::BarrierPassed{group, static_cast<uint32_t>(read(first, barrier.a).bits)});
  if (settings_.director != nullptr) settings_.director->barrierPassed(group);
  const bool awaitsWiderGroup = barrier.as<Scope>() < first.block->task->shape().widestScope();
  uint64_t votes = 0;
  bool areCertain = true;
  for (Block* member : barrier.b.exists() ? group : Group()) {
    for (Thread& thread : member->threads) {
      if (thread.status != Status::AtBarrier) continue;
      areCertain &= read(thread, barrier.b).isConcrete();
      if (read(thread, barrier.b).bits != 0) ++votes;
    }
  }
  for (Block* member : group) {
    for (Thread& thread : member->threads) {
      if (thread.status != Status::AtBarrier) continue;
      forgetIterations(thread, program_, awaitsWiderGroup);
      thread.status = Status::Ready;
      state_.touch(thread);
      finish(thread, areCertain ? Value::of(votes) : Value::undefined());
    }
    member->counts[raw(Status::Ready)] += std::exchange(member->counts[raw(Status::AtBarrier)], 0);
    scheduler_.enqueue(*member);
  }
}

void Barriers::noteEnded(const Task& task, uint32_t block) {
  for (Scope scope = Scope::Device; scope != Scope::Block; scope = static_cast<Scope>(raw(scope) - 1)) {
    const auto group = task.groupOf(block, scope);
    if (!group.empty() && isAllAtBarrier(*group.front())) scheduler_.enqueue(*group.front());
  }
}

void Barriers::reportDivergence(Group blocks, const std::string& how) {
  std::vector<Thread*> threads;
  for (Block* member : blocks) {
    for (Thread& thread : member->threads) threads.push_back(&thread);
  }
  const Thread& first = firstAtBarrier(*blocks.front());
  const auto scope = current(first).as<Scope>();
  const Task& task = *first.block->task;
  const std::string block = describer_.block(*first.block);
  const std::string who = scope == Scope::Block ? block
                          : task.shape().blocksInGroup(scope) == task.shape().blockCount()
                              ? describer_.task(*task.name)
                              : "the " + std::string(wordsOf<Scope>[raw(scope)]) + " of " + block;
  reportDivergence(threads, who + " " + how);
}

void Barriers::reportDivergence(const std::vector<Thread*>& threads, const std::string& message) {
  std::vector<const Thread*> shown;
  for (Thread* thread : threads) {
    dropFinishedLoops(*thread, program_);
    if (thread->status != Status::Done || !settings_.allow.earlyExit) shown.push_back(thread);
  }
  diagnostics_.report(ViolationKind::BarrierDivergence, message, describer_.locateAll(shown));
  for (Thread* thread : threads) {
    if (thread->status != Status::Done) scheduler_.stop(*thread);
  }
}

}  // namespace turnstile::model
