// Executes a Collective, once the barrier rule has found that its members have all come to it.
#pragma once

#include <vector>

#include "model/machine/async/accumulators.h"
#include "model/machine/memory/memory_model.h"
#include "model/machine/scheduler.h"

namespace turnstile::model {

class Collectives : MachinePart {
 public:
  Collectives(const MachinePart& core, Scheduler& scheduler, MemoryModel& memoryModel, Accumulators& accumulators)
      : MachinePart(core), scheduler_(scheduler), memoryModel_(memoryModel), accumulators_(accumulators) {}

  // The first member runs it for all, so that a fault has a thread.
  void run(Thread& first, const Instruction& instruction);

 private:
  class Call;

  void gatherInputs(const Collective& collective, const OperandList& list);

  Scheduler& scheduler_;
  MemoryModel& memoryModel_;
  Accumulators& accumulators_;
  // Of the operation that is running, member by member. They are kept for their capacity.
  std::vector<Thread*> members_;
  std::vector<Value> inputs_;
  std::vector<Value> oldAccumulators_;
  std::vector<Value> results_;
};

}  // namespace turnstile::model
