// Sees, and may hold back, each operation by which threads can affect one another. Only tracing machines have one.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/machine/monitor.h"

namespace turnstile::model {

class Director {
 public:
  virtual ~Director() = default;

  // False makes the thread pause before its operation. `isPoint` says that the search would make it pause there.
  virtual bool begins(const Thread& thread, bool isPoint) = 0;
  // The operation that has just begun had no effect, and will begin again.
  virtual void retracted() {}
  // Precedes each instruction that can concern others, in a thread that is alone too, and each that is watched.
  virtual void executes(const Thread& /*thread*/) {}
  [[nodiscard]] virtual std::vector<InstructionId> watched() const { return {}; }
  // Whether it has made up the state, so that no library call may act on it.
  [[nodiscard]] virtual bool isExperimenting() const { return false; }
  virtual void executed() {}  // follows each access that does not fail

  // If it makes the choices, none keeps the thread waiting. Otherwise it is told what the search has chosen.
  [[nodiscard]] virtual bool makesChoices() const { return false; }
  virtual std::optional<uint32_t> choose(const Thread& /*thread*/, uint32_t /*outcomes*/) { return std::nullopt; }
  virtual void chosen(const Thread& /*thread*/, uint32_t /*outcome*/) {}
  // Likewise for the age of an atomic's store; see StoreOrder. `ages` gives those that are allowed.
  using Ages = std::function<std::vector<uint32_t>()>;
  virtual uint32_t chooseStore(const Thread& /*thread*/, const Ages& /*ages*/) { return 0; }
  virtual void staleStoreChosen(const Thread& /*thread*/, uint32_t /*age*/) {}
  // A number in the prover's notation. None leaves the input symbolic.
  virtual std::optional<std::string> valueOf(const std::string& input, bool mayBeFraction) = 0;

  // Whether the blocks of a launch that have yet to start may run without being seen.
  virtual bool overlooksRestOf(const Task& /*task*/) { return false; }
  // Whether a thread that is alone may load and store without being seen.
  [[nodiscard]] virtual bool overlooksLoneThread() const { return false; }

  virtual void taskStarted(const Thread& creator, const Task& task) = 0;
  // Also those of a thread that is alone, but none to private objects.
  virtual void accessed(const Thread& /*thread*/, const Object& /*object*/, Access /*access*/) {}
  // An operation on a counting barrier. The counts are of the phase that it was made in, and include it.
  struct Phase {
    uint32_t number = 0;  // of an mbarrier; for others, its parity
    uint32_t arrived = 0;
    uint32_t expected = 0;
    uint32_t expectedBytes = 0;
    uint32_t receivedBytes = 0;
    bool ends = false;
  };
  virtual void arrived(const Thread& /*thread*/, uint64_t /*counter*/, Arrival /*arrival*/, const Phase& /*phase*/) {}
  virtual void phaseAwaited(const Thread& /*thread*/, uint64_t /*counter*/) {}
  // An access is asynchronous if its Thread::issuing says so. It is made at once, but complete only after a wait.
  virtual void orderedAsync(const Thread& /*thread*/, AsyncOrder /*order*/, uint32_t /*count*/) {}
  virtual void barrierPassed(std::span<Block* const> /*blocks*/) {}
};

}  // namespace turnstile::model
