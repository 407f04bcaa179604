// Asynchronous operations of a kernel: copies, and matrix products.
//
// Their accesses are made at once, but in the name of an agent that no thread comes after until it has waited for them.
// If that shows no race, nothing can tell when between its issue and the wait an access took place, so the earliest
// moment stands for all. An operation therefore needs no thread of its own and adds no schedules.
#pragma once

#include "model/machine/async/accumulators.h"

namespace turnstile::model {

class AsyncOperations : MachinePart {
 public:
  AsyncOperations(const MachinePart& core, Accumulators& accumulators)
      : MachinePart(core), accumulators_(accumulators) {}

  void issue(Thread& thread, const Instruction& instruction);
  void order(Thread& thread, const Instruction& instruction);

 private:
  Accumulators& accumulators_;
};

}  // namespace turnstile::model
