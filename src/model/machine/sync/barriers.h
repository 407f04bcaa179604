// Barriers at which a group of threads meets: one warp, one block, or all the blocks of a wider scope.
//
// The threads arrive in any order, and the barrier is judged when none of the group can move. Arriving has no effect
// that another thread can see, so that one order stands for all.
#pragma once

#include <span>

#include "model/machine/diagnostics.h"
#include "model/machine/scheduler.h"
#include "model/machine/sync/counting_barriers.h"

namespace turnstile::model {

class Barriers : MachinePart {
 public:
  Barriers(const MachinePart& core, Scheduler& scheduler, Diagnostics& diagnostics, CountingBarriers& countingBarriers)
      : MachinePart(core), scheduler_(scheduler), diagnostics_(diagnostics), countingBarriers_(countingBarriers) {}

  void arrive(Thread& thread, const Instruction& instruction);
  // Lets the block's group pass, or reports its divergence, if all its threads wait.
  void settle(Block& block);
  // Likewise for a warp, none of whose lanes can move, or for the wider group of the collective that they are at.
  void settleWarp(std::span<Thread> lanes);
  // Those that wait in a group with a block that has ended must be judged again.
  void noteEnded(const Task& task, uint32_t block);

 private:
  using Group = std::span<Block* const>;

  void settleLanes(std::span<Thread> lanes, Thread& first, bool isWhole);
  bool agree(Group group, bool lacksBlocks);
  void pass(Group group, Thread& first);
  void reportDivergence(Group blocks, const std::string& how);
  void reportDivergence(const std::vector<Thread*>& threads, const std::string& message);

  Scheduler& scheduler_;
  Diagnostics& diagnostics_;
  CountingBarriers& countingBarriers_;
};

}  // namespace turnstile::model
