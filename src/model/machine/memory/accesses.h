// Loads, stores, copies and fills in their general case.
#pragma once

#include "model/machine/diagnostics.h"
#include "model/machine/memory/memory_model.h"
#include "model/machine/scheduler.h"
#include "model/machine/sync/warps.h"

namespace turnstile::model {

class PlainAccesses : MachinePart {
 public:
  PlainAccesses(const MachinePart& core, Scheduler& scheduler, Diagnostics& diagnostics, MemoryModel& memoryModel,
                Warps& warps)
      : MachinePart(core), scheduler_(scheduler), diagnostics_(diagnostics), memoryModel_(memoryModel), warps_(warps) {}

  Value address(Thread& thread, const Instruction& instruction);
  void load(Thread& thread, const Instruction& instruction);
  void store(Thread& thread, const Instruction& instruction);
  void copy(Thread& thread, const Instruction& instruction);
  void fill(Thread& thread, const Instruction& instruction);

 private:
  void loadVolatile(Thread& thread, const Instruction& instruction, const Request& request);
  void storeVolatile(Thread& thread, const Instruction& instruction, const Request& request);
  void write(Thread& thread, const Instruction& instruction, const Request& request, Access access);

  Scheduler& scheduler_;
  Diagnostics& diagnostics_;
  MemoryModel& memoryModel_;
  Warps& warps_;
};

}  // namespace turnstile::model
