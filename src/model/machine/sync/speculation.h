// Runs a copy of one thread, to learn what it would do. Nothing in the state changes but which shared variables exist.
//
// A value that the copy cannot know is tainted, and a branch on it is followed both ways, so the copies cover all that
// the real thread could do. A step that another thread or a check could notice is reported as an effect, and not made.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "model/ir/code.h"
#include "model/machine/evaluator.h"
#include "model/machine/memory/shared_addresses.h"
#include "model/state/memory.h"

namespace turnstile::model {

// Why a value is not known, as bits. It passes from operands to results, and from a branch to the path.
using Taint = uint8_t;
inline constexpr Taint fromOthers = 1;    // it is a result that depends on other threads
inline constexpr Taint fromFailures = 2;  // it depends on how often an operation has failed

struct TaintedValue {
  Value value;
  Taint taint = 0;

  friend bool operator==(const TaintedValue&, const TaintedValue&) = default;
};

// What the copies of one thread share.
struct SpeculationContext {
  Thread& thread;
  Code& code;
  Memory& memory;
  Evaluator& evaluator;
  prover::Prover& prover;
  SharedAddresses& sharedAddresses;
};

class Speculation {
 public:
  enum class Step : uint8_t {
    Local,   // no other thread and no check could tell that it was made
    Effect,  // it might be told. Its results are tainted.
    End,     // the thread would end or fail, or cannot be followed
  };

  explicit Speculation(const SpeculationContext& context);

  // A branch on a tainted value is taken, and the copy that falls through is added to `forks`.
  Step step(std::vector<Speculation>& forks);
  // Passes the instruction with these results, the first for its own register and the second for that of its list.
  void finish(TaintedValue result, TaintedValue listed = {});

  [[nodiscard]] const Instruction& next() const { return context_->code.instructions()[pc_]; }
  [[nodiscard]] TaintedValue read(Operand operand) const;
  [[nodiscard]] bool isAtSamePlaceAs(const Speculation& other) const;
  [[nodiscard]] bool isBehind(const Speculation& other) const;

  // These three consider only what may still be read. The first two need copies that are at the same place.
  [[nodiscard]] bool equals(const Speculation& other) const;
  // Gives `fromFailures` to whatever the other has otherwise, and says whether anything lacked it.
  bool widenTo(const Speculation& other);
  [[nodiscard]] bool holds(Taint taint) const;

  [[nodiscard]] Taint pathTaint() const { return pathTaint_; }
  // The loads from memory that others can reach, and the stores that left it as it was.
  [[nodiscard]] std::span<const Request> accesses() const { return accesses_; }

 private:
  struct Frame {
    uint32_t pc = 0;
    uint32_t base = 0;
    size_t objectCount = 0;
  };

  template <typename Visit>
  void forEachLiveRegister(Visit visit) const;
  template <typename Visit>
  void forEachDifferingByte(const Speculation& other, Visit visit) const;
  [[nodiscard]] bool mayBeRead(uint64_t object) const;
  [[nodiscard]] Taint taintOfInputs() const;
  [[nodiscard]] Taint taintOf(uint64_t pointer, uint64_t size) const;
  void setTaint(uint64_t pointer, uint64_t size, Taint taint);
  [[nodiscard]] const Contents* contentsOf(uint64_t pointer) const;
  [[nodiscard]] const Contents* resolve(uint64_t pointer, uint64_t size) const;
  [[nodiscard]] uint64_t bitsOf(Operand operand) const;
  [[nodiscard]] uint64_t address() const;

  Step execute(std::vector<Speculation>& forks);
  Step give(Value value);
  Step giveTainted(Taint taint, Step step);
  Step callNative();
  Step branch(std::vector<Speculation>& forks);
  Step call();
  Step returnToCaller();
  Step allocate();
  Step release();
  Step load();
  Step store();
  Step copy();
  Step write(uint64_t pointer, const Contents& source, uint32_t offset, uint32_t size, Taint taint);
  Step noteAccess(Request request);

  const SpeculationContext* context_;
  uint32_t pc_;
  uint32_t base_;
  std::vector<Frame> callers_;
  std::vector<TaintedValue> registers_;
  std::vector<uint64_t> frameObjects_;
  std::map<uint64_t, std::shared_ptr<const Contents>> privates_;  // those that have changed; null once released
  std::map<uint64_t, Taint> taintedBytes_;
  Taint pathTaint_ = 0;
  std::vector<Request> accesses_;
};

}  // namespace turnstile::model
