// A checked program: functions as state machines, with their data. Every front end produces one.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "model/ir/collective.h"
#include "model/ir/ids.h"
#include "model/ir/instruction.h"
#include "model/ir/native.h"
#include "model/ir/operations.h"
#include "turnstile/result.h"

namespace turnstile::model {

// Line 0 marks runtime code: reports name the nearest caller that has a line.
struct Position {
  FileId file{};
  uint32_t line = 0;
  uint32_t column = 0;

  uint32_t inlinedAt = 0;  // 1 + the index in Program::inlinedCalls of the call that this code replaces, or 0

  friend bool operator==(const Position& one, const Position& other) {
    return one.file == other.file && one.line == other.line && one.column == other.column;
  }
};

// What differs between source languages.
struct Rules {
  bool racesAreViolations = true;  // these two are defaults for Options::checks
  bool leaksAreViolations = false;
  bool mayLoopForEver = false;          // otherwise a fair cycle is a deadlock
  bool blockingReleasesAtomic = false;  // a thread that blocks in an atomic section lets others run
  bool mustLaunch = false;              // a program that never launches a kernel is `unknown`
  bool mainMustEndLast = false;         // a task that is not joined by then is a memory-leak
  bool triesOpaqueData = false;         // arbitrary data is first taken as opaque, then sampled, and only then symbolic
  bool hasLaunchRanges = false;         // a kernel checked alone is launched with each size of a range
  bool floatsAreReals = false;          // where they are symbolic
  bool comparesOutputs = false;         // its assertions compare two sides, so every value matters
  bool hasDisjointSpaces = false;       // atomics order only their own space, and a private one is a fault
  bool maySerializeThreads = false;     // a device need not let one thread of a block run while another spins
  uint32_t warpSize = 32;               // at most 64
  uint32_t characterBytes = 1;          // the stride of strings in memory
  std::string mainThreadName = "host";  // in reports
};

// The encodings of the lowest and the highest of some numbers.
using BitsRange = std::pair<uint64_t, uint64_t>;

// A scalar within an element of a variable, with as much of its source type as reports need to print its value.
struct SourceScalar {
  enum class Notation : uint8_t { Signed, Unsigned, Boolean, Pointer, Float, BrainFloat, FloatE4M3, FloatE5M2 };

  std::string path;  // such as ".x"; empty if it is the whole element
  uint32_t offset = 0;
  uint8_t bytes = 0;
  Notation notation = Notation::Signed;

  friend bool operator==(const SourceScalar&, const SourceScalar&) = default;
};

// A variable or a member of it, which may be an array and have members of its own.
struct Member {
  std::string name;  // with its dot, or empty for a base class
  uint32_t offset = 0;
  uint32_t elementBytes = 0;
  std::vector<uint32_t> extents;
  std::vector<Member> members;  // of an element
};

// How reports name the bytes of an object: `tile[2][3]`.
struct Variable {
  std::string name;  // if empty, the object is named by where it was allocated
  Space space = Space::Host;
  uint32_t elementBytes = 0;           // 0 if it is no array
  std::vector<uint32_t> innerExtents;  // of all dimensions but the first
  // If not empty, a byte for each byte of an element. Storing uninitialised bits where it is not 0 is a use of them.
  std::string outputMask;
  std::string valueMask;   // likewise, and 0 for padding; empty if there is none
  uint32_t alignment = 0;  // all that its start is sure to have; 0 if that is enough for any access
  uint8_t allocator = 0;   // for a runtime to tell its kinds of allocation apart
  Home home = Home::Anywhere;

  struct Field {
    std::string path;  // such as ".x"
    uint32_t offset = 0;
    Type type;
    bool isBoolean = false;
    bool isPointer = false;         // to a buffer of its own, which is not modelled
    std::vector<BitsRange> ranges;  // that its values lie in, rising; none if it may have any
  };
  std::vector<Field>
      arbitraryFields;            // if there are any, a global starts with arbitrary values in those of each element
  bool standsForLarger = false;   // such a global grows as far as it is accessed
  std::optional<GlobalId> count;  // but only to the number of elements that the program has stored there, in 64 bits

  std::vector<SourceScalar> scalars;  // of an element, by offset; none if its type is unknown
  std::optional<Member> layout;       // of a large structure in shared memory
  bool isOfRuntime = false;           // the user has not declared it, so reports leave its accesses out

  [[nodiscard]] bool hasNoEnd() const { return standsForLarger && !count; }
  [[nodiscard]] bool isOnDeviceHeap() const { return allocator != 0 && space == Space::Device; }
};

struct Global {
  VariableId variable{};
  uint64_t size = 0;
  bool initialized = false;  // with `bytes`, then zeros.
  std::string bytes;         // little-endian; pointers come from pointerTo
  bool readOnly = false;
  bool isArgument = false;  // of a kernel that is checked alone, whose code cannot name it
};

// What the source calls the memory that the runtime allocates for the call at a position.
struct AllocationName {
  Position call;
  VariableId variable{};
};

// The variable through which the source makes the access at a position. It gives untyped memory a type in reports.
struct AccessPointer {
  Position access;
  VariableId variable{};
};

struct Constant {
  uint64_t bits = 0;
  std::string digits;  // if not empty, an Int or Real that does not fit `bits`
  Type type;           // of `digits`
};

struct OperandList {
  std::vector<TypedOperand> inputs;
  std::vector<Operand> results;
};

struct Function {
  std::string name;
  uint32_t parameterCount = 0;  // they arrive in the first registers
  uint32_t registerCount = 0;
  InstructionId begin{};  // its code is [begin, end)
  InstructionId end{};
  std::vector<uint32_t> restricted;  // the parameters that C's `restrict` qualifies
  bool hasOtherPointers = false;     // than its parameters, which may lead where a restricted one does
  bool restrictsForCaller = false;   // it returns the restricted pointer, whose promise lasts until its caller returns
};

// The order of a compare-and-exchange that finds another value than it expects.
enum class OnFailure : uint8_t { Same, Relaxed, Acquire };

// The scope and order of an Atomic or Fence, as they are packed into Instruction::x.
struct Ordering {
  Scope scope = Scope::Device;
  MemoryOrder order = MemoryOrder::Relaxed;
  bool isSequential = false;  // it orders all spaces, even under Rules::hasDisjointSpaces
  OnFailure onFailure = OnFailure::Same;

  [[nodiscard]] constexpr uint32_t pack() const {
    return raw(onFailure) * 32U + (isSequential ? 16U : 0U) + raw(scope) * 4U + raw(order);
  }
  static constexpr Ordering unpack(uint32_t x) {
    return {static_cast<Scope>(x / 4 % 4), static_cast<MemoryOrder>(x % 4), (x & 16U) != 0,
            static_cast<OnFailure>(x / 32)};
  }
  [[nodiscard]] constexpr Ordering afterFailure() const {
    if (onFailure == OnFailure::Same) return *this;
    return {scope, onFailure == OnFailure::Acquire ? MemoryOrder::Acquire : MemoryOrder::Relaxed};
  }
  [[nodiscard]] constexpr bool acquires() const { return (raw(order) & raw(MemoryOrder::Acquire)) != 0; }
  [[nodiscard]] constexpr bool releases() const { return (raw(order) & raw(MemoryOrder::Release)) != 0; }
};

// Besides backward jumps and calls, these use up a turn. A loop over an atomic is likely to be a spin, which should
// give way soon.
inline constexpr int64_t fuelOfAnAtomic = 15;
inline constexpr uint32_t bytesMovedPerFuel = 1024;
inline constexpr uint32_t bytesAllocatedPerFuel = 4096;

struct Program;

// A number, or the elements of a buffer, for which the user gave no values.
struct OpenInput {
  std::string name;
  bool isContents = false;
  bool isFloat = false;
  bool isSigned = false;
  int64_t highest = INT64_MAX;
};

// What a harness chose for an argument that the user said nothing about, and the flag that chooses otherwise.
struct DefaultChoice {
  OpenArgument argument;
  std::vector<ViolationKind> mayCause;
  std::function<void(Program&)> undo;  // as the flag would
};

struct Program {
  Rules rules;
  uint32_t fuelPerTurn = 1 << 14;  // backward jumps and calls before a thread gives way; no verdict depends on it
  FunctionId entry{};              // run by the first host thread, without arguments
  std::vector<Function> functions;
  std::vector<Instruction> code;
  std::vector<Position> positions;  // one for each instruction
  std::vector<uint32_t> loopEnds;   // likewise: for the head of a loop that counts iterations, its last instruction
  std::vector<OperandList> lists;   // the first is empty
  std::vector<Position> inlinedCalls;
  std::vector<Constant> constants;
  std::vector<std::string> texts;
  std::vector<std::string> files;
  std::vector<Variable> variables;
  std::vector<Global> globals;
  std::vector<Native> natives;
  std::vector<Collective> collectives;
  std::vector<AllocationName> allocationNames;
  std::vector<AccessPointer> accessPointers;
  std::vector<Suppression> suppressions;
  std::vector<OpenInput> openInputs;
  std::vector<DefaultChoice> defaultChoices;

  // Passed on to the Result.
  std::vector<InputValue> inputs;  // a value, or a range "LO..HI" for one that is symbolic
  std::vector<std::string> assumptions;
  std::vector<std::string> warnings;
  std::vector<std::string> gaps;  // what it leaves out, so that it cannot be `verified`

  [[nodiscard]] const Instruction& at(InstructionId id) const { return code[raw(id)]; }
  [[nodiscard]] FunctionId functionAt(InstructionId id) const;
  [[nodiscard]] SourcePosition sourceOf(InstructionId id) const;
  // These give null if there is none. A race is on the lines of both accesses, and all else on that of its first place.
  [[nodiscard]] const Suppression* suppressionAt(ViolationKind kind, const SourcePosition& position) const;
  [[nodiscard]] const Suppression* suppressionOf(ViolationKind kind, const auto& locations) const {
    for (const Location& location : locations) {
      const Suppression* suppression = suppressionAt(kind, location.position);
      if (suppression != nullptr || kind != ViolationKind::DataRace) return suppression;
    }
    return nullptr;
  }
};

}  // namespace turnstile::model
