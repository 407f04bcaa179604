// Says what is wrong with a state in which no thread can move, or that lies on a fair cycle.
#pragma once

#include "model/machine/diagnostics.h"
#include "model/machine/sync/spurious_failures.h"
#include "model/machine/sync/warps.h"

namespace turnstile::model {

class Deadlocks : MachinePart {
 public:
  Deadlocks(const MachinePart& core, Diagnostics& diagnostics, Warps& warps, SpuriousFailures& failures,
            CountingBarriers& countingBarriers)
      : MachinePart(core),
        diagnostics_(diagnostics),
        warps_(warps),
        failures_(failures),
        countingBarriers_(countingBarriers) {}

  // False if an assumption cut the execution short.
  bool concludeExecution();
  void concludeCycle();

 private:
  [[nodiscard]] bool isMaskMismatch(Thread& lane) const;
  [[nodiscard]] std::string explainPhases(std::span<const Thread* const> stuck) const;

  Diagnostics& diagnostics_;
  Warps& warps_;
  SpuriousFailures& failures_;
  CountingBarriers& countingBarriers_;
};

}  // namespace turnstile::model
