// A task's signal, by which a launch lets the next one begin before it has ended.
#pragma once

#include "model/machine/scheduler.h"

namespace turnstile::model {

class Signals : MachinePart {
 public:
  Signals(const MachinePart& core, Scheduler& scheduler) : MachinePart(core), scheduler_(scheduler) {}

  void signal(Thread& thread);
  // The handle is null if there is nothing to wait for.
  void await(Thread& thread, const Object* handle);
  // For a block that ends. Gives whether it has signalled before.
  bool forget(const Block& block);
  void wakeWaiters(const Task& task);

 private:
  [[nodiscard]] bool hasSignalled(const Task& task) const;

  Scheduler& scheduler_;
};

}  // namespace turnstile::model
