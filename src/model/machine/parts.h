// The parts of a Machine. Each uses only those above it, bar the last two, which hand work to all the others.
#pragma once

#include "model/machine/async/async_operations.h"
#include "model/machine/block_starter.h"
#include "model/machine/data/opaque_execution.h"
#include "model/machine/interpreter.h"
#include "model/machine/memory/accesses.h"
#include "model/machine/move_runner.h"
#include "model/machine/output.h"
#include "model/machine/sync/deadlocks.h"

namespace turnstile::model {

struct Parts {
  Parts(const Context& context, const Settings& settings, Monitor& monitor, SearchPolicy& policy, Listener& listener,
        State& state, const Describer& describer, MachineRecord& record);

  Memory memory;
  Evaluator evaluator;
  Arms arms;
  const MachinePart core;
  std::unique_ptr<DataDomain> data = DataDomain::of(core);
  Scheduler scheduler{core};
  Diagnostics diagnostics{core, scheduler};
  PromiseChecker promises{core};
  MemoryModel memoryModel{core, scheduler, diagnostics, *data, promises};
  Output output{core, memoryModel};
  SharedAddresses sharedAddresses{core.code_, core.names_, memory, evaluator, core.describer_};
  SpuriousFailures failures{core, scheduler, memoryModel, sharedAddresses};
  CountingBarriers countingBarriers{core, scheduler, memoryModel, failures};
  Barriers barriers{core, scheduler, diagnostics, countingBarriers};
  ClusterBarriers clusterBarriers{core, scheduler};
  Accumulators accumulators{core};
  AsyncOperations async{core, accumulators};
  Collectives collectives{core, scheduler, memoryModel, accumulators};
  Warps warps{core, scheduler, barriers, collectives};
  Deadlocks deadlocks{core, diagnostics, warps, failures, countingBarriers};
  PlainAccesses accesses{core, scheduler, diagnostics, memoryModel, warps};
  Atomics atomics{core, scheduler, diagnostics, promises, memoryModel, warps, failures};
  GarbageCollector collector{core};
  Lifetimes lifetimes{core, scheduler, diagnostics, memoryModel, collector};
  Signals signals{core, scheduler};
  Tasks tasks{core, scheduler, promises, collector, barriers, clusterBarriers, signals};
  BlockStarter starter{core, scheduler, diagnostics, promises, tasks};
  Control control{core, scheduler, promises, warps, lifetimes, tasks};
  OpaqueExecution opaque{core, scheduler, promises, memoryModel, warps, atomics, control};
  Interpreter interpreter{core, *this};
  MoveRunner runner{core, *this};
};

}  // namespace turnstile::model
