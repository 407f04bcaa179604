#include "model/machine/sync/cluster_barriers.h"

#include <algorithm>

#include "model/machine/interruptions.h"

namespace turnstile::model {
namespace {

uint64_t barrierOf(const Block& block) { return uint64_t{raw(block.cluster().first)} + 1; }

}  // namespace

void ClusterBarriers::execute(Thread& thread, const Instruction& instruction) {
  if (!thread.block->isGrid) throw Fault(ViolationKind::ApiMisuse, "a cluster's barrier is used outside a kernel");
  if (instruction.as<ClusterStep>() == ClusterStep::Wait) {
    if (thread.clusterPhase == ClusterPhase::Passed) return pass(thread);
    thread.awaited = barrierOf(*thread.block);
    return scheduler_.block(thread, Status::AwaitingPhase);
  }
  if (thread.clusterPhase != ClusterPhase::Outside) {
    throw Fault(ViolationKind::BarrierDivergence,
                describer_.thread(thread.id) + " arrives at its cluster's barrier again without having waited there");
  }
  thread.clusterPhase = ClusterPhase::Arrived;
  const Ordering ordering = Ordering::unpack(instruction.x);
  monitor_.on(event::Arrived{thread, barrierOf(*thread.block), ordering, false, false, ordering.releases()});
  finish(thread);
}

void ClusterBarriers::settle(const Task& task, uint32_t block) {
  const auto cluster = task.groupOf(block, Scope::Cluster);
  bool hasArrival = false;
  for (const auto& member : cluster) {
    for (const Thread& thread : member->threads) {
      if (thread.status == Status::Done) continue;
      if (thread.clusterPhase != ClusterPhase::Arrived) return;
      hasArrival = true;
    }
  }
  if (!hasArrival) return;
  state_.lookups.noteOthers();
  for (const auto& member : cluster) countExits(*member);
  monitor_.on(event::PhaseEnded{barrierOf(*cluster.front())});
  for (const auto& member : cluster) {
    for (Thread& thread : member->threads) {
      thread.clusterPhase = ClusterPhase::Passed;
      state_.touch(thread);
      if (thread.status != Status::AwaitingPhase || thread.awaited != barrierOf(*member)) continue;
      pass(thread);
      scheduler_.wake(thread);
    }
  }
}

void ClusterBarriers::noteEnd(const Block& block) {
  if (block.task->groupOf(block.index, Scope::Cluster).size() > 1) return countExits(block);
  monitor_.on(event::BarrierDiscarded{barrierOf(block)});
}

void ClusterBarriers::pass(Thread& thread) {
  thread.clusterPhase = ClusterPhase::Outside;
  thread.awaited = 0;
  monitor_.on(event::PhaseAwaited{thread, barrierOf(*thread.block), Ordering::unpack(current(thread).x), false});
  finish(thread);
}

// The phase does not wait for the exit of a thread that has arrived in it.
void ClusterBarriers::countExits(const Block& block) {
  std::vector<const Thread*> exited;
  for (const Thread& thread : block.threads) {
    if (thread.status == Status::Done && thread.clusterPhase != ClusterPhase::Arrived) exited.push_back(&thread);
  }
  if (!exited.empty()) monitor_.on(event::LeftCluster{block, exited, barrierOf(block)});
}

}  // namespace turnstile::model
