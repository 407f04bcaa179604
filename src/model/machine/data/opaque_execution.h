// Execution on opaque data: an abstract interpretation in which each bit of a value is 0, 1 or unknown.
//
// Both arms of a branch on unknown bits run and are merged (arms.h), and an access through an uncertain address touches
// every byte that it may mean. So one run covers all values of the data, and if it finds nothing, there is nothing to
// find. Whatever it cannot vouch for ends as Unmodelled or as a finding, which may be spurious and is never reported.
#pragma once

#include "model/machine/control.h"
#include "model/machine/memory/atomics.h"
#include "model/machine/memory/memory_model.h"
#include "model/machine/memory/promise_checker.h"
#include "model/machine/scheduler.h"
#include "model/machine/sync/warps.h"

namespace turnstile::model {

class OpaqueExecution : MachinePart {
 public:
  OpaqueExecution(const MachinePart& core, Scheduler& scheduler, PromiseChecker& promises, MemoryModel& memoryModel,
                  Warps& warps, Atomics& atomics, Control& control)
      : MachinePart(core),
        scheduler_(scheduler),
        promises_(promises),
        memoryModel_(memoryModel),
        warps_(warps),
        atomics_(atomics),
        control_(control) {}

  // False leaves the instruction to its general case, here and below.
  bool execute(Thread& thread, const Instruction& instruction);

 private:
  Value blur(Value value, Type type);
  [[nodiscard]] bool isLeftToSearch(Value value) const;
  Value addressPart(Value value, Type type);
  bool compute(Thread& thread, const Instruction& instruction);
  void narrow(Thread& thread, const Instruction& instruction, std::array<Value, 2> operands, bool isTaken);
  bool branchBothWays(Thread& thread, const Instruction& instruction);
  Value mergeTerms(Value condition, Value whenTrue, Value whenFalse);
  std::optional<Value> addressAsTerm(Thread& thread, const Instruction& instruction);
  Value addressOf(Thread& thread, const Instruction& instruction);
  Request widen(Thread& thread, Value pointer, Request request);
  bool access(Thread& thread, const Instruction& instruction);
  bool copy(Thread& thread, const Instruction& instruction);
  void smear(Object& object, const Request& request, Value written);
  void atomic(Thread& thread, const Instruction& instruction);

  Scheduler& scheduler_;
  PromiseChecker& promises_;
  MemoryModel& memoryModel_;
  Warps& warps_;
  Atomics& atomics_;
  Control& control_;
};

}  // namespace turnstile::model
