// Starts the next blocks of a grid. Where it can, it has them run with their lanes together (model/lanes/), and leaves
// the state as the ordinary interpreter would have. A block that the lanes decline is started thread by thread.
#pragma once

#include <memory>

#include "model/lanes/block_dispatcher.h"
#include "model/machine/diagnostics.h"
#include "model/machine/memory/promise_checker.h"
#include "model/machine/scheduler.h"
#include "model/machine/tasks.h"

namespace turnstile::model {

class BlockStarter : MachinePart {
 public:
  BlockStarter(const MachinePart& core, Scheduler& scheduler, Diagnostics& diagnostics, PromiseChecker& promises,
               Tasks& tasks)
      : MachinePart(core), scheduler_(scheduler), diagnostics_(diagnostics), promises_(promises), tasks_(tasks) {}

  void startBlocks(Task& task);

 private:
  [[nodiscard]] bool mayRunTogether(const Task& task) const;
  bool runsWholeGrid(Task& task, lanes::Launch launch);
  bool commit(const Task& task, const event::RanTogether& run);
  void passNextBlock(Task& task, std::span<const uint32_t> sharedIndices);

  Scheduler& scheduler_;
  Diagnostics& diagnostics_;
  PromiseChecker& promises_;
  Tasks& tasks_;
  std::unique_ptr<lanes::BlockDispatcher> dispatcher_;  // made on first use
};

}  // namespace turnstile::model
