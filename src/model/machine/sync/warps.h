// Operations that the lanes of a warp do together. Bits of a mask beyond the warp name no lane, but must agree too.
#pragma once

#include <span>

#include "model/machine/scheduler.h"
#include "model/machine/sync/barriers.h"
#include "model/machine/sync/collectives.h"

namespace turnstile::model {

class Warps : MachinePart {
 public:
  Warps(const MachinePart& core, Scheduler& scheduler, Barriers& barriers, Collectives& collectives)
      : MachinePart(core), scheduler_(scheduler), barriers_(barriers), collectives_(collectives) {}

  void execute(Thread& thread, const Instruction& instruction);
  // Completes the operations whose lanes have all come.
  void settle(Block& block);
  // In lockstep, lanes gather before each shared access, branch and backward jump. Only those that meet there are
  // ordered, since a compiler may run the sides of a branch in either order.
  bool waitsForLockstep(Thread& thread) { return settings_.allow.warpLockstep && gathers(thread); }
  // Whether a lane that is at a warp operation need not wait for any other.
  [[nodiscard]] bool isFreeToSplit(const Thread& lane) const;
  [[nodiscard]] std::span<Thread> warpOf(Thread& thread) const;

 private:
  [[nodiscard]] uint32_t warpSizeOf(const Block& block) const {
    return block.task->shape().warpSizeOr(program_.rules.warpSize);
  }
  [[nodiscard]] uint32_t laneOf(const Thread& thread) const { return thread.rank % warpSizeOf(*thread.block); }
  [[nodiscard]] bool isBehind(const Thread& a, const Thread& b) const;
  [[nodiscard]] std::vector<Thread*> lanesWith(Thread& thread) const;
  void giveActiveMask(Thread& thread);
  void exchange(Thread& first);
  void complete(std::span<Thread* const> group);
  Value exchanged(Thread& lane, std::span<Thread* const> group);
  void converge(std::span<Thread> lanes);
  void leavePausedLanes(std::span<Thread> lanes);
  bool gathers(Thread& thread);

  Scheduler& scheduler_;
  Barriers& barriers_;
  Collectives& collectives_;
};

}  // namespace turnstile::model
