// Counting barriers in memory: named barriers, mbarriers and the like.
//
// If every operation falls into the same phase in all schedules, then all orders of arrival lead to one state, a wait
// is just a blocked thread, and one order is enough. WEFT calls such a program well synchronised (Sharma, Bauer and
// Aiken, "Verification of Producer-Consumer Synchronization in GPU Programs"). One execution shows whether that holds:
//
// - An arrival, and a change of the bytes that a phase expects or has received, comes after the end of the phase
// before.
// - A wait for a phase comes after the end of the one before it, and before the end of the one after it. Only so does
//   its parity name that phase.
// - Whatever adds to what a phase waits for comes before one of its arrivals.
//
// Whatever breaks those conditions makes all arrivals and waits scheduling points. That does not delay the completion
// of an asynchronous copy, so a barrier that has waited for one then cannot be `verified`.
#pragma once

#include <string>

#include "model/machine/memory/memory_model.h"
#include "model/machine/scheduler.h"
#include "model/machine/sync/spurious_failures.h"

namespace turnstile::model {

class CountingBarriers : MachinePart {
 public:
  CountingBarriers(const MachinePart& core, Scheduler& scheduler, MemoryModel& memoryModel, SpuriousFailures& failures)
      : MachinePart(core), scheduler_(scheduler), memoryModel_(memoryModel), failures_(failures) {}

  void arrive(Thread& thread, const Instruction& instruction);
  void awaitPhase(Thread& thread, const Instruction& instruction);
  bool overlapsCountedUse(Block& block);
  // For a thread that is stuck: "phase 1 of `full[0]` has 1 of 1 arrivals and 4096 of 8192 bytes". Empty unless it
  // waits at a barrier of the user's.
  [[nodiscard]] std::string describeWait(const Thread& thread) const;

 private:
  struct Counter;
  struct Operation;

  void initialize(Thread& thread, uint64_t counter, uint32_t expected, bool isObject);
  void count(const Operation& operation, uint32_t expected, Counter& word);
  void countBytes(const Operation& operation);
  void admitOnce(const Operation& operation);
  void endPhase(const Operation& operation);
  void passPhase(Thread& thread, uint64_t counter);
  void requireAfterPhase(const Thread& thread, uint64_t counter, uint32_t age, const char* what);
  void noteUnfixedPhase(const Thread& thread, uint64_t counter, const char* how);
  void noteWaitForBlocks(Thread& thread);
  [[nodiscard]] std::string nameOf(uint64_t counter) const;

  Scheduler& scheduler_;
  MemoryModel& memoryModel_;
  SpuriousFailures& failures_;
};

}  // namespace turnstile::model
