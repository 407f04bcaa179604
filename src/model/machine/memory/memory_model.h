// The one way from a thread to memory: which value a load gives, and what order atomics and fences put on accesses.
//
// Memory holds one value for each byte, and a plain load gives the latest. One that could give another value is a data
// race, which the Monitor reports. An atomic may be given an older store by the StoreChooser. The interpreter's fast
// path and the lanes make only accesses that have no such choice, so they need not ask.
#pragma once

#include "model/machine/data/data_domain.h"
#include "model/machine/diagnostics.h"
#include "model/machine/memory/promise_checker.h"
#include "model/machine/memory/store_choice.h"

namespace turnstile::model {

class MemoryModel : MachinePart {
 public:
  MemoryModel(const MachinePart& core, Scheduler& scheduler, Diagnostics& diagnostics, DataDomain& data,
              PromiseChecker& promises)
      : MachinePart(core), diagnostics_(diagnostics), data_(data), promises_(promises), stores_(core, scheduler) {}

  // Throws a Fault unless the thread may make the access, and has it checked for races and broken promises.
  Object& touch(Thread& thread, const Request& request, Access access);
  // Only the check for races, and for a tracing machine, its Director.
  void notify(Thread& thread, Object& object, Access access);

  Value load(Thread& thread, Object& object, uint32_t offset, Type type);
  void store(Thread& thread, Object& object, uint32_t offset, Type type, Value value);

  [[nodiscard]] AtomicAccess describe(Thread& thread, const Object& object, uint32_t offset,
                                      const Instruction& instruction, AtomicOperation operation,
                                      Ordering ordering) const;
  // Likewise, after the fence that a sequentially consistent atomic begins with.
  AtomicAccess begin(Thread& thread, const Object& object, uint32_t offset, const Instruction& instruction,
                     AtomicOperation operation, Ordering ordering);
  StoreChooser& stores() { return stores_; }

  // These follow the access of an atomic. A write that is no read-modify-write ends the release sequence there.
  void acquire(const Thread& thread, const Object& object, uint32_t offset, Ordering ordering, uint32_t position);
  void release(Thread& thread, const Object& object, uint32_t offset, Ordering ordering, bool hasRead,
               uint32_t position);
  void fence(Thread& thread, Ordering ordering, uint32_t spaces);
  [[nodiscard]] bool isVisible(const Object& object) const { return !state_.alone && object.space != Space::Private; }

 private:
  Value loadOpaque(Thread& thread, const Object& object, uint32_t offset, Type type);
  [[nodiscard]] uint32_t spacesOrderedBy(const Object& object, Ordering ordering) const;

  Diagnostics& diagnostics_;
  DataDomain& data_;
  PromiseChecker& promises_;
  StoreChooser stores_;
};

}  // namespace turnstile::model
