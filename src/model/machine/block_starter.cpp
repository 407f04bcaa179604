#include "model/machine/block_starter.h"

#include <algorithm>

#include "model/lanes/grid_runner.h"

namespace turnstile::model {
namespace {

lanes::Argument argumentFor(Value value, prover::Prover& prover, prover::PathCondition path) {
  using Kind = lanes::Argument::Kind;
  if (value.isConcrete()) return {Kind::Concrete, value.bits};
  if (!value.isTerm()) return {Kind::Unusable};
  const prover::Sort sort = prover.sortOf(value.term());
  if (sort == prover::realSort || sort == prover::boolSort) return {Kind::Unusable};
  const std::optional<prover::Bounds> bounds = prover.bounds(path, value.term());
  if (!bounds || bounds->low != bounds->high) return {Kind::Unusable};
  const Type type = sort == prover::intSort ? types::integer : types::bits(sort.width);
  return {Kind::Pinned, static_cast<uint64_t>(bounds->low) & type.mask(), type};
}

ThreadRange threadsOf(const Task& task, uint32_t block) {
  const uint32_t size = task.shape().blockSize();
  return {task.name->threads[block * size], size};
}

}  // namespace

bool BlockStarter::mayRunTogether(const Task& task) const {
  const TaskShape& shape = task.shape();
  const bool isWatched = settings_.director != nullptr ? !settings_.director->overlooksRestOf(task) : settings_.tracing;
  const auto isAlias = [&](Value argument) {
    const Object* object = isNamedPointer(argument.bits) ? state_.findObject(namedObjectOf(argument.bits)) : nullptr;
    return object != nullptr && object->role == Role::Alias;
  };
  return shape.isGrid && shape.blockSize() >= settings_.fewestLanes && shape.blockSize() <= lanes::maxLanes &&
         !isWatched && settings_.data != Data::Opaque && !settings_.allow.warpLockstep &&
         !code_.hasPoints(Family::Exits) && !code_.hasPoints(Family::Barriers) && !memory_.hasManyFreed() &&
         std::ranges::none_of(task.arguments, isAlias);
}

void BlockStarter::startBlocks(Task& task) {
  if (const uint32_t size = task.shape().blocksInCluster(); size > 1 && code_.features().usesClusters) {
    for (uint32_t rank = 0; rank < size; ++rank) tasks_.startBlock(task);
    return;
  }
  if (!mayRunTogether(task)) return tasks_.startBlock(task);
  if (!dispatcher_) dispatcher_ = std::make_unique<lanes::BlockDispatcher>(program_, names_, settings_.jobs);
  const FunctionId kernel = task.shape().function;
  if (dispatcher_->skipsNextBlockOf(kernel)) return tasks_.startBlock(task);

  lanes::Launch launch{code_,    state_,          task,
                       monitor_, settings_.allow, settings_.isChecked(ViolationKind::IntegerOverflow)};
  launch.fuses = settings_.fuses;
  launch.approximates = settings_.approximates;
  launch.isExactAboutAtomics = policy_.isExactAboutAtomics();
  launch.allowsLongTurns = policy_.allowsLongTurns() && !settings_.tracing;
  launch.marks = settings_.marks;
  launch.window = &code_.sharedWindowOf(kernel, task.dynamicSharedBytes);
  launch.sharedIndices = dispatcher_->sharedIndicesOf(kernel);
  for (const Value value : task.arguments) launch.arguments.push_back(argumentFor(value, prover_, state_.path));
  state_.lookups.noteEverything();
  if (runsWholeGrid(task, launch)) return;
  const ThreadId first = threadsOf(task, task.startedBlocks).first;
  while (task.hasUnstartedBlocks() && scheduler_.isIdle()) {
    const uint32_t startedBefore = task.startedBlocks;
    for (const lanes::Effects& effects : dispatcher_->runAhead(launch, [this] { listener_.stillRunning(); })) {
      if (!scheduler_.isIdle() || !commit(task, {threadsOf(task, task.startedBlocks), effects, first})) break;
      passNextBlock(task, effects.sharedIndices);
      dispatcher_->noteAccepted(kernel, effects);
    }
    // A later block of the batch may only have been out of date, so it gets another try as the first of the next.
    if (task.startedBlocks != startedBefore) continue;
    dispatcher_->noteDeclined(kernel);
    return tasks_.startBlock(task);
  }
}

// The interpreter might preempt a grid that meets often, so this is a long turn.
bool BlockStarter::runsWholeGrid(Task& task, lanes::Launch launch) {
  const TaskShape& shape = task.shape();
  if (!shape.cooperative || task.startedBlocks != 0 || shape.exceedsDevice || !launch.allowsLongTurns ||
      !scheduler_.isIdle())
    return false;
  launch.stopsAtGridBarriers = true;
  const uint64_t firstStep = record_.steps;
  std::vector<std::vector<uint32_t>> sharedIndices(shape.blockCount());
  const auto commitPart = [&](uint32_t block, const lanes::Effects& effects, bool completesBarrier) {
    std::ranges::copy(effects.sharedIndices, std::back_inserter(sharedIndices[block]));
    listener_.stillRunning();
    return record_.steps - firstStep <= settings_.maxStepsWithoutAnEnd &&
           commit(task, {threadsOf(task, block), effects, task.name->threads.first, completesBarrier});
  };
  const lanes::GridRun run = lanes::runGrid(launch, names_, commitPart, [this] { listener_.stillRunning(); });
  if (run == lanes::GridRun::NotBegun) return false;
  if (run == lanes::GridRun::Abandoned) policy_.restartWithoutLongTurns();
  record_.mostThreads = std::max(record_.mostThreads, state_.liveThreads + task.name->threads.count);
  for (const std::vector<uint32_t>& indices : sharedIndices) passNextBlock(task, indices);
  return true;
}

// Whatever the block has read is still there, or it would conflict with the access that changed it.
bool BlockStarter::commit(const Task& task, const event::RanTogether& run) {
  const lanes::Effects& effects = run.effects;
  if (!monitor_.admits(task, effects) || !promises_.areKeptBy(task, effects)) return false;
  promises_.note(task, effects);
  monitor_.on(run);

  size_t next = 0;
  for (const lanes::Update& update : effects.updates) {
    lanes::applyUpdate(update.operation, update.type, update.object->contents.raw(),
                       std::span(effects.offsets).subspan(next, update.count), &effects.operands[next]);
    state_.touch(*update.object);
    next += update.count;
  }
  for (Object* object : effects.givenPointers) object->holdsPointers = true;
  for (const auto& [site, operation] : effects.overflows) diagnostics_.warnOfOverflow(site, operation);
  for (const auto& [stream, text] : effects.output) listener_.printed(stream, text);
  if (effects.addsFractionsAtomically) diagnostics_.noteFloatAtomics();
  record_.dependsOnFusing |= effects.dependsOnFusing;
  record_.steps += effects.steps;
  record_.mostThreads = std::max(record_.mostThreads, state_.liveThreads + run.block.count);
  return true;
}

// The block and its objects come and go, since the names of later ones depend on when freed ones are collected.
void BlockStarter::passNextBlock(Task& task, std::span<const uint32_t> sharedIndices) {
  ++record_.blocksRunTogether;
  Block& block = state_.addBlock(task, task.startedBlocks++);
  for (Thread& thread : block.threads) {
    thread.freshSymbols = 0;
    thread.clusterPhase = ClusterPhase::Outside;
  }
  monitor_.on(event::BlockStarted{block});
  for (const uint32_t index : sharedIndices) memory_.sharedAddress(block, index, 0);
  tasks_.finishBlock(block);
  scheduler_.resetRoundsOfGrid();
  listener_.stillRunning();
}

}  // namespace turnstile::model
