// Spawns, launches and joins, and the beginning and end of blocks and threads.
#pragma once

#include "model/machine/memory/garbage_collector.h"
#include "model/machine/memory/promise_checker.h"
#include "model/machine/scheduler.h"
#include "model/machine/sync/barriers.h"
#include "model/machine/sync/cluster_barriers.h"
#include "model/machine/sync/signals.h"

namespace turnstile::model {

class Tasks : MachinePart {
 public:
  Tasks(const MachinePart& core, Scheduler& scheduler, PromiseChecker& promises, GarbageCollector& collector,
        Barriers& barriers, ClusterBarriers& clusterBarriers, Signals& signals)
      : MachinePart(core),
        scheduler_(scheduler),
        promises_(promises),
        collector_(collector),
        barriers_(barriers),
        clusterBarriers_(clusterBarriers),
        signals_(signals) {}

  void spawn(Thread& thread, const Instruction& instruction, FunctionId function);
  void launch(Thread& thread, const Instruction& instruction, FunctionId kernel);
  // Also a poll.
  void join(Thread& thread, const Instruction& instruction);
  // Null for a null pointer.
  const Object* handleOf(Thread& thread, Operand task);
  Value locate(Thread& thread, Coordinate coordinate);
  void startBlock(Task& task);
  void finishThread(Thread& thread);
  void finishBlock(Block& block);

 private:
  Task& createTask(Thread& creator, TaskShape shape);
  std::optional<bool> limitsResidency(Thread& thread);
  void retire(Thread& thread, Task& task);
  bool pausesBeforeExit(Thread& thread);

  Scheduler& scheduler_;
  PromiseChecker& promises_;
  GarbageCollector& collector_;
  Barriers& barriers_;
  ClusterBarriers& clusterBarriers_;
  Signals& signals_;
};

}  // namespace turnstile::model
