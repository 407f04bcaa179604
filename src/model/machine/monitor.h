// The three interfaces through which a Machine speaks to the search.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "model/machine/events.h"
#include "model/state/describer.h"

namespace turnstile::model {

class StoreOrder;

enum class AccessKind : uint8_t {
  Read,
  Write,
  Free,
  AtomicRead,
  AtomicWrite,
  Commuting,  // an atomic write whose order among those of the same class cannot be told
  Attach,     // relies only on the object being alive
};

// The Access::commutingClass of all that a thread does to a counting barrier.
inline constexpr uint8_t classOfArrivals = 0xFF;

struct Access {
  uint32_t offset = 0;
  uint32_t size = 0;
  AccessKind kind = AccessKind::Read;
  Scope scope = Scope::System;  // of an atomic
  uint8_t commutingClass = 0;
  uint8_t tag = 0;          // below 3; an access stands in for a thread's earlier ones only if their tags are equal
  uint8_t width = 0;        // of an atomic that is somewhere among the bytes
  bool observes = false;    // an atomic that reads
  bool keepsValue = false;  // a write of what is there already; for a plain one, only if such writes are allowed
  bool initializesBarrier = false;  // in a cluster, where a fence may order just that
};

// Follows the accesses of one execution and their order. It hears nothing of private objects, nor of the accesses of a
// thread that is alone.
class Monitor {
 public:
  virtual ~Monitor() = default;

  virtual void accessed(const Thread& thread, Object& object, Access access) = 0;
  virtual void on(const event::Any& event) = 0;

  // Whether in every schedule the thread comes after the end of the last phase, or with an `age` of 1, the one before.
  virtual bool followsPhase(const Thread& thread, uint64_t counter, uint32_t age) = 0;
  // For a phase that is about to end: what has happened in it, but in another schedule might come after its end.
  enum class Straggler : uint8_t { None, Wait, Expectation };
  virtual Straggler findStraggler(uint64_t counter) = 0;
  // Asked before the name of a task that nothing points to is given up. False keeps the name.
  virtual bool forgetTask(ThreadRange task) = 0;
  // Null if every atomic takes the last store. The second keeps the name of a freed object that an older one points to.
  virtual StoreOrder* storeOrder() = 0;
  [[nodiscard]] virtual bool keepsPointerTo(ObjectId object) const = 0;
  // For the next block of a task, if it runs with its lanes together. The first is asked from any thread, while nothing
  // changes. A block is admitted if none of its accesses conflicts with an earlier one.
  [[nodiscard]] virtual bool recordsReadsOf(const Object& object) const = 0;
  virtual bool admits(const Task& task, const lanes::Effects& effects) = 0;
};

// How finely the search interleaves threads, and what a Machine has found to need more.
class SearchPolicy {
 public:
  virtual ~SearchPolicy() = default;

  // The schedule has turned out to matter at an entry of an atomic section, or at all instructions of a family.
  virtual void needPoint(InstructionId instruction) = 0;
  virtual void needPoints(Family family) = 0;
  // Unless it is exact, atomics that release commute as others do, and since their order is not searched, none
  // acquires.
  [[nodiscard]] virtual bool isExactAboutAtomics() const = 0;
  // Whether a block that runs with its lanes together may go on where the interpreter would preempt its threads.
  [[nodiscard]] virtual bool allowsLongTurns() const = 0;
  // Abandons the Machine, whose state is between two moves, by an exception.
  [[noreturn]] virtual void restartWithoutLongTurns() = 0;
};

struct Finding {
  ViolationKind kind = ViolationKind::Assertion;
  std::string message;
  std::vector<ThreadLocation> locations;
  prover::PathCondition path{};  // under which it happens
  bool isLastResort = false;     // reported only if the search finds nothing else
  bool goesOn = false;           // the model covers what follows it
  std::optional<RaceCause> race;

  // Without inputs, schedule or output.
  [[nodiscard]] Violation asViolation() const {
    return {.kind = kind, .message = message, .locations = {locations.begin(), locations.end()}, .race = race};
  }
};

// Everything else. Any of these may throw to abandon the Machine.
class Listener {
 public:
  virtual ~Listener() = default;

  virtual void violated(Finding finding) = 0;
  virtual void gaveUp(std::string reason) = 0;  // some executions go unexamined
  virtual void remarked(Remark remark, InstructionId at, std::string text) = 0;
  virtual void printed(int stream, std::string_view text) = 0;
  virtual void threadStopped(const Thread& thread) = 0;  // only if Settings::tracing
  virtual void stillRunning() = 0;                       // every millisecond or so

  // A Note whose remark describes streams; only if Settings::tracing.
  virtual void noted(const Thread& /*thread*/) {}
  virtual void aboutToUse(uint64_t /*bytes*/) {}  // of memory, all at once
};

}  // namespace turnstile::model
