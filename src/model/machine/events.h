// What threads do, besides their accesses, that orders them or ends the need to remember an access.
#pragma once

#include <cstdint>
#include <span>
#include <variant>

#include "model/ir/program.h"
#include "model/state/state.h"

namespace turnstile::model {

namespace lanes {
struct Effects;
}

namespace event {

struct TaskStarted {
  const Thread& creator;
  const Task& task;
};
struct BlockStarted {
  const Block& block;
};
struct BlockFinished {
  const Block& block;
  bool hasSignalled = false;
};
struct Joined {
  const Thread& thread;
  ThreadRange task;
  ThreadRange agents;
};
// At a scheduling point, the thread has asked whether the task has ended, or has ended it.
struct EndMattered {
  const Thread& thread;
  ObjectId task;
  bool ends;
};
// One thread is left, and it comes after everything so far.
struct BecameAlone {};
struct Discarded {
  const Object& object;
};
struct BarrierPassed {
  std::span<Block* const> blocks;
  uint32_t spaces;
};
struct LanesSynchronized {
  std::span<Thread* const> lanes;
  uint32_t spaces = fenceAll;
};
// The lanes have executed an instruction together, which orders no memory but shows that all have got there.
struct LanesMet {
  std::span<Thread* const> lanes;
  bool beginsProduct = false;
};

// A barrier is named by its counter, or for a cluster's own, by a number that is no pointer.
struct Arrived {
  const Thread& thread;
  uint64_t counter;
  Ordering ordering;
  bool isRemote = false;        // at a barrier in another block's shared memory
  bool isCounted = true;        // so it might fall into another phase
  bool completesLoads = false;  // as `bar` and `barrier` do, so that the asynchronous proxy cannot overtake them
};
// The phase also waits for asynchronous accesses: the thread's copies so far, or the transfer that it has issued.
struct CopiesIncluded {
  const Thread& thread;
  uint64_t counter;
  bool arrives;
};
// The thread has added to what the phase waits for.
struct PhaseExtended {
  const Thread& thread;
  uint64_t counter;
};
// These threads of the block have exited, and so count as arrivals at their cluster's barrier.
struct LeftCluster {
  const Block& block;
  std::span<const Thread* const> threads;
  uint64_t counter;
};
struct PhaseEnded {
  uint64_t counter;
};
struct PhaseAwaited {
  const Thread& thread;
  uint64_t counter;
  Ordering ordering;
  bool isCounted = true;
};
struct BarrierDiscarded {
  uint64_t counter;
};
struct AsyncOrdered {
  const Thread& thread;
  AsyncOrder order;
  uint32_t count;
};
struct Signalled {
  const Thread& thread;
  bool isFirstOfBlock;
  bool hasBeenSeen;  // by a wait for its task's signal
};
struct SignalAwaited {
  const Thread& thread;
  ThreadRange task;
};
struct Fenced {
  const Thread& thread;
  Ordering ordering;
  uint32_t spaces;
};
// These two follow the access of an atomic. Order in other spaces than `spaces` passes through it only between fences
// of all spaces.
struct AtomicRead {
  const Thread& thread;
  uint64_t address;
  Ordering ordering;
  uint32_t spaces;
  uint32_t position = 0;  // of the store; see StoreOrder
};
struct AtomicWritten {
  const Thread& thread;
  uint64_t address;
  Ordering ordering;
  uint32_t spaces;
  bool continuesSequence;
  uint32_t position = 0;
};
// The search is to choose a store for this atomic.
struct StoreAsked {
  const Thread& thread;
  const Object& object;
  uint32_t offset;
  uint32_t size;
  bool mayWrite;
};
// A commuting atomic has acquired nothing; see SearchPolicy::isExactAboutAtomics.
struct AcquireSkipped {
  uint64_t address;
};
// A block has run with its lanes together, as have all from the one with `firstOfRun` up to it.
struct RanTogether {
  ThreadRange block;
  const lanes::Effects& effects;
  ThreadId firstOfRun;
  bool completesBarrier = false;  // it has run only up to a barrier of the grid, and is the last to come there
};

using Any = std::variant<TaskStarted, BlockStarted, BlockFinished, Joined, EndMattered, BecameAlone, Discarded,
                         BarrierPassed, LanesSynchronized, LanesMet, Arrived, CopiesIncluded, PhaseExtended,
                         LeftCluster, PhaseEnded, PhaseAwaited, BarrierDiscarded, AsyncOrdered, Signalled,
                         SignalAwaited, Fenced, AtomicRead, AtomicWritten, StoreAsked, AcquireSkipped, RanTogether>;

}  // namespace event
}  // namespace turnstile::model
