// What it takes to say where a thread stands in a late iteration of a summarised loop.
#pragma once

#include "proof/loops/loop_plan.h"

namespace turnstile::proof {

// A loop that the run has come to for the first time. Nothing but the test of its counter takes a thread out of it.
struct CountedLoop {
  struct Register {
    uint32_t index = 0;
    Term first{};
    Term value{};  // in the iteration
    bool isPointer = false;
  };

  uint32_t head = 0;
  uint32_t site = 0;
  Term assumed{};
  Term isEntered{};
  Term invariant{};  // the part of the condition to go round that is the same in all iterations
  Term isAtHead{};   // the guard of the iteration
  Term iteration{};
  bool isNested = false;  // in another summarised loop
  InductionVariable counter;
  Term value{};                     // of the counter, in the iteration
  Term wraps{};                     // the failure of the obligation that it does not
  std::vector<Register> registers;  // that have a recurrence
  std::vector<Obligation> faults;   // of the iteration
};

}  // namespace turnstile::proof
