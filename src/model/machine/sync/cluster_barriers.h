// The barrier that each cluster has of its own, at which a thread arrives and later waits.
//
// A phase needs every thread that has not exited, and none may arrive again before it has waited. So each arrival and
// wait is in the same phase in all schedules, and one order stands for all.
#pragma once

#include "model/machine/scheduler.h"

namespace turnstile::model {

class ClusterBarriers : MachinePart {
 public:
  ClusterBarriers(const MachinePart& core, Scheduler& scheduler) : MachinePart(core), scheduler_(scheduler) {}

  void execute(Thread& thread, const Instruction& instruction);
  // Ends the phase if the block's cluster has no thread left to wait for.
  void settle(const Task& task, uint32_t block);
  // Before the block goes.
  void noteEnd(const Block& block);

 private:
  void pass(Thread& thread);
  void countExits(const Block& block);

  Scheduler& scheduler_;
};

}  // namespace turnstile::model
