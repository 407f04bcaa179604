#include "model/machine/move_runner.h"

#include "model/machine/interruptions.h"
#include "model/machine/parts.h"

namespace turnstile::model {

Stop MoveRunner::start() {
  if (settings_.entropy == Entropy::Uniform) evaluator_.tryEndsFirst();
  memory_.fillArbitraryGlobals();
  const ObjectId handle = names_.object(ThreadId{UINT32_MAX}, 0);
  const TaskName& name = names_.task({.handle = handle, .function = program_.entry}, std::nullopt);
  Object& object = state_.makeObject(handle);
  object.role = Role::Task;
  object.users = name.threads;
  state_.touch(object);
  Task& task = state_.addTask(name);
  task.startedAt = program_.functions[raw(program_.entry)].begin;
  state_.deriveAlone();
  parts_.tasks.startBlock(task);
  return settle();
}

Stop MoveRunner::apply(const Move& move) {
  Scheduler& scheduler = parts_.scheduler;
  Thread& thread = *state_.findThread(move.thread);
  const bool decides = thread.status == Status::Deciding;
  const bool splits = decides && move.condition != prover::Term{};
  parts_.collector.beginMove();
  scheduler.beginMove(thread, decides && !splits ? std::optional(move.outcome) : std::nullopt);
  if (splits)
    state_.setPath(prover_.assume(state_.path, move.outcome == 0 ? move.condition : prover_.negation(move.condition)));
  scheduler.wake(thread);
  runThread(thread);
  if (decides) {
    // Under the lock, others may have become ready without running; and the decision may settle their questions too.
    state_.forEachThread([&](Thread& other) {
      if (other.status == Status::Ready || (other.status == Status::Undecided && &other != &thread))
        scheduler.wake(other);
    });
    scheduler.enqueueAll();
  }
  return settle();
}

Stop MoveRunner::proceed() {
  Scheduler& scheduler = parts_.scheduler;
  state_.forEachThread([&](Thread& thread) {
    if (thread.status == Status::Preempted && (state_.lockHolder == nullptr || thread.holdsLock))
      scheduler.wake(thread);
  });
  scheduler.enqueueAll();
  scheduler.beginMove();
  if (state_.lockHolder != nullptr) runThread(*state_.lockHolder);
  return settle();
}

Stop MoveRunner::settle() {
  Scheduler& scheduler = parts_.scheduler;
  while (!scheduler.isInterrupted()) {
    if (Block* block = scheduler.nextBlock()) {
      runBlock(*block);
    } else if (Task* task = scheduler.nextTaskToStart()) {
      parts_.starter.startBlocks(*task);
    } else {
      break;
    }
  }
  scheduler.clearQueue();
  if (!scheduler.hasStop()) parts_.failures.timeOutWaiters();
  return scheduler.endMove();
}

void MoveRunner::runBlock(Block& block) {
  do {
    parts_.scheduler.beginRound(block);
    for (Thread& thread : block.threads) {
      if (thread.status != Status::Ready) continue;
      runThread(thread);
      if (parts_.scheduler.isInterrupted()) {
        block.queued = false;
        return;
      }
    }
    if (block.count(Status::AtWarp) + block.count(Status::InLockstep) != 0) parts_.warps.settle(block);
    if (block.count(Status::AtBarrier) != 0) parts_.barriers.settle(block);
    if (code_.features().usesClusters && block.isGrid) parts_.clusterBarriers.settle(*block.task, block.index);
  } while (block.count(Status::Ready) != 0);
  block.queued = false;
  if (block.isGrid && block.unfinished() == 0) parts_.tasks.finishBlock(block);
}

void MoveRunner::runThread(Thread& thread) {
  parts_.scheduler.beginTurn(thread);
  while (!takeTurn(thread)) {
  }
  if (!arms_.isEmpty()) throw Unmodelled("a thread that stops in a branch on opaque data");
  parts_.scheduler.endTurn();
  if (settings_.tracing) listener_.threadStopped(thread);
}

// False if the turn is to go on. An instruction that starts again does not count as a new step.
inline bool MoveRunner::takeTurn(Thread& thread) {
  try {
    if (thread.atomicDepth == 0 || thread.holdsLock || parts_.scheduler.enterSection(thread))
      parts_.interpreter.run(thread);
    return thread.status != Status::Ready;
  } catch (const Fork& fork) {
    if (parts_.data->settles(thread, fork.condition)) {
      --record_.steps;
      return false;
    }
    parts_.scheduler.split(thread, fork.condition);
  } catch (const Fault& error) {
    parts_.diagnostics.fault(thread, error.kind, error.what());
  } catch (const UndefinedUse& error) {
    if (!settings_.isChecked(ViolationKind::UninitializedRead) && parts_.data->makeOperandsArbitrary(thread)) {
      --record_.steps;
      return false;
    }
    parts_.diagnostics.useOfUndefined(thread, error.value, error.use);
  } catch (const Unmodelled& error) {
    listener_.gaveUp(describer_.place(describer_.siteOf(thread)) + ": not supported: " + error.what());
    parts_.scheduler.stop(thread);
  }
  return true;
}

}  // namespace turnstile::model
