// What a check found.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace turnstile {

enum class Verdict : uint8_t {
  Verified,   // the search finished and no execution violates a check
  Violation,  // a real execution violates one
  Error,      // the request makes no sense, so nothing was checked
  Unknown,    // anything else; Result::reason says what
};

enum class ViolationKind : uint8_t {
  Assertion,
  DataRace,
  BarrierDivergence,
  Deadlock,
  WarpMask,
  OutOfBounds,
  UninitializedRead,
  InvalidPointer,
  DivisionByZero,
  IntegerOverflow,
  MemoryLeak,
  ApiMisuse,
};

// The spellings of the command line and of JSON, such as "verified" and "data-race".
std::string_view nameOf(Verdict verdict);
std::string_view nameOf(ViolationKind kind);
std::optional<ViolationKind> violationKindNamed(std::string_view name);
std::vector<ViolationKind> allViolationKinds();

struct SourcePosition {
  std::string file;
  uint32_t line = 0;    // from 1; 0 if unknown
  uint32_t column = 0;  // from 1; 0 if unknown
};

// "dot.cu:12" and "dot.cu:12:7", without what is unknown.
std::string lineOf(const SourcePosition& position);
std::string placeOf(const SourcePosition& position);

// One of the places involved in a violation.
struct Location {
  SourcePosition position;
  std::string thread;                   // "block 0 threads 2-3"
  std::string note;                     // "waits here"
  std::vector<SourcePosition> callers;  // innermost first
};

struct ScheduledAccess {
  std::string thread;
  SourcePosition position;
  std::string action;  // "reads `cache[2]` = 7"
  bool races = false;
};

// A stretch of an execution. Threads that do the same one after another share a step.
struct ScheduleStep {
  std::string thread;
  SourcePosition position;                // where the stretch ends
  std::string action;                     // "waits at the barrier"
  std::vector<ScheduledAccess> accesses;  // some of those that the stretch makes, in order
};

struct InputValue {
  std::string name;
  std::string value;
};

// An argument that the user left open, and with another value of which a violation does not happen.
struct OpenArgument {
  std::string name;  // "n", or "ids[*]" for the contents of a buffer
  std::string flag;  // that excludes the violation, such as "--arg n=0..8"; empty if only distinct elements do
};

// How long a buffer must be whose count was not given.
struct BufferNeed {
  std::string name;
  std::optional<uint64_t> elements;  // none if open arguments or data leave it without a bound
};

// What is known of why nothing orders the two accesses of a data race.
struct RaceCause {
  // The narrowest group that holds both threads. `Device` is two launches or copies, and `System` includes the host.
  enum class Span : uint8_t { Warp, Block, Grid, Device, System };
  // `Wait`: one access is an asynchronous operation of a kernel that has not been waited for.
  enum class Lack : uint8_t { Order, AcquireFence, AtomicScope, ProxyFence, Wait };

  Span span = Span::System;
  Lack lack = Lack::Order;
  bool isInSharedMemory = false;  // which OpenCL calls local
};

struct Violation {
  ViolationKind kind = ViolationKind::Assertion;
  std::string message;
  std::vector<InputValue> inputs;
  std::vector<Location> locations;  // the first is where it was detected
  std::vector<ScheduleStep> schedule;
  std::string output;  // the end of what the program has printed by then
  std::string advice;  // what usually fixes it, if that differs from the advice for its kind
  std::vector<OpenArgument> openArguments;
  std::optional<RaceCause> race;
};

// A comment in the source that accepts findings of one kind on its line.
struct Suppression {
  ViolationKind kind = ViolationKind::Assertion;
  SourcePosition position;
  std::string reason;
};

struct SuppressedViolation {
  Violation violation;  // without inputs or a schedule
  Suppression suppression;
};

struct Statistics {
  uint64_t validCalls = 0;          // questions put to the prover layer
  uint64_t proverCalls = 0;         // those that reached Z3
  uint64_t memory = 0;              // peak resident bytes of the process
  double time = 0;                  // wall seconds
  uint64_t maxProcs = 0;            // most threads alive in one state
  uint64_t statesInstantiated = 0;  // states built, duplicates included
  uint64_t statesSaved = 0;         // states kept in the store
  uint64_t statesSeen = 0;          // distinct states visited
  uint64_t statesMatched = 0;       // arrivals at a state already seen
  uint64_t steps = 0;               // instructions executed
  uint64_t transitions = 0;         // edges of the search
  std::vector<uint64_t> ranks;      // under mpirun, the states that each rank holds
};

struct Result {
  Verdict verdict = Verdict::Unknown;
  std::string reason;  // explains Error and Unknown
  std::vector<Violation> violations;
  std::vector<InputValue> inputs;  // those searched: a value or a range each
  std::vector<std::string> assumptions;
  std::vector<std::string> warnings;
  Statistics stats;
  std::vector<SuppressedViolation> suppressed;
  std::string strategy;           // the one that decided, such as "exact-search"; empty if none did
  std::vector<BufferNeed> needs;  // of a verified kernel or entry
};

}  // namespace turnstile
