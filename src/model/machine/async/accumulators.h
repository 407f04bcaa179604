// The accumulators of an asynchronous matrix product, which it owns until its group is complete.
//
// Compilers copy such values between registers and local variables, and a wait does not name them. So the results are
// kept aside, and the thread gets a Value::pending for each. That may be moved freely. The wait puts the result in
// place of every copy, and any other use before then is a data race. So is a write to a variable that holds one.
#pragma once

#include <span>

#include "model/machine/machine_part.h"

namespace turnstile::model {

class Accumulators : MachinePart {
 public:
  explicit Accumulators(const MachinePart& core) : MachinePart(core) {}

  // For a thread that has results. True if the instruction has moved a pending value, and is finished.
  bool execute(Thread& thread, const Instruction& instruction);

  // What a product takes an accumulator to hold.
  [[nodiscard]] Value valueOf(const Thread& thread, Value accumulator) const;
  // Keeps the results of the thread's product aside, and puts pending values in their place. Results beyond the
  // accumulators are tokens for the registers of A.
  static void begin(Thread& thread, std::span<const Value> accumulators, std::span<Value> results);
  static void commit(Thread& thread);
  void deliver(Thread& thread, uint32_t latestGroups);
  static void fence(Thread& thread);
  [[noreturn]] void refuseUse(const Thread& thread, Value pending, const char* verb = "uses") const;

 private:
  bool access(Thread& thread, const Instruction& instruction);
  void checkBulkAccess(Thread& thread, const Instruction& instruction);
  void checkOverwrite(const Thread& thread, uint64_t pointer, uint64_t size) const;
  void checkPartialRead(const Thread& thread, uint64_t pointer, uint64_t size) const;
};

}  // namespace turnstile::model
