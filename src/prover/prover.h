// Builds terms and answers questions about them: cheaply if it can, otherwise through Z3.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "prover/terms/term.h"

namespace turnstile::prover {

class DeferredFloats;

enum class Truth : uint8_t {
  Always,
  Never,
  Sometimes,  // both outcomes are known to be possible
  Undecided,  // Z3 gave up or was stopped
};

// Inclusive bounds. Bits are read as signed, except that boolSort is 0 or 1.
struct Bounds {
  int64_t low = 0;
  int64_t high = 0;
};

struct Assignment {
  std::string name;
  std::string value;  // "3", "-1/2", or for a float "0.1"
};

struct Counters {
  uint64_t questions = 0;  // calls of decide, prove, bounds and someValue
  uint64_t solverCalls = 0;
  uint64_t terms = 0;
  uint64_t visits = 0;  // facts listed and operators evaluated
  uint64_t solverTicks = 0;
};

// Every PathCondition passed in must be satisfiable.
class Prover {
 public:
  Prover();
  ~Prover();
  Prover(const Prover&) = delete;
  Prover& operator=(const Prover&) = delete;

  // Terms. Operations on constants fold, exactly and at any size.
  Term constant(Sort sort, int64_t value);            // Bits are cut to their width
  Term constant(Sort sort, std::string_view digits);  // "-12", "0.25", "1e-3", "1/3"; must be well formed
  Term real(double value);                            // exact; must be finite
  Term variable(Sort sort, std::string_view name);    // one name, one variable
  Term binary(Operator op, Term left, Term right);
  Term negation(Term condition);
  Term select(Term condition, Term whenTrue, Term whenFalse);
  Term convert(Term term, Sort to, Signedness signedness);  // as a C cast: truncates towards zero, wraps into Bits
  Term extract(Term bits, unsigned lowestBit, unsigned width);
  Term concatenate(Term high, Term low);
  // IEEE floats, as the Bits of their encodings. `op` is from Add to Divide, or from Equal to LessEqual.
  Term floatVariable(unsigned width, std::string_view name);
  // For a variable that is one of many in a buffer, so that a split on it is unlikely to be the last.
  void markAsElement(Term variable);
  bool mentionsElement(PathCondition path, Term term, uint64_t widerThan);
  Term floatBinary(Operator op, Term left, Term right);
  Term floatConvert(FloatConversion conversion, Term term, unsigned width);
  Term floatMultiplyAdd(Term left, Term right, Term addend);
  // From now on, operations on floats are only recorded, for a proof by normal form.
  void deferFloats();
  [[nodiscard]] DeferredFloats* deferredFloats() const;  // null unless they are

  [[nodiscard]] Sort sortOf(Term term) const;
  [[nodiscard]] bool isConstant(Term term) const;
  // A constant that is whole and fits. Bits come zero-extended.
  [[nodiscard]] std::optional<int64_t> smallConstant(Term term) const;
  [[nodiscard]] size_t bitsIn(Term constant) const;  // its numerator's and its denominator's
  [[nodiscard]] double approximate(Term constant) const;
  [[nodiscard]] unsigned trailingZerosOf(Term bits) const;  // as many as its form makes sure of
  [[nodiscard]] std::string text(Term term) const;          // C-like, cut short if long

  // The caller has found that the condition can hold. Assuming what is already assumed gives the same id, and so,
  // short of bounds that take many rounds to settle, does assuming the same conditions in another order.
  PathCondition assume(PathCondition path, Term condition);

  // For branches: constants, intervals and a cache first, then Z3.
  Truth decide(PathCondition path, Term condition);
  // For assertions: intervals have no say, so Z3 proves every condition that is not a constant.
  Truth prove(PathCondition path, Term condition);

  // Bounds from intervals alone, in constant time once cached for this path. They hold, but need not be tight.
  // None for a term that is unbounded, too large, or possibly not whole.
  std::optional<Bounds> bounds(PathCondition path, Term term);
  // A constant that an Int or Bits term can equal: the least, if intervals can tell. None if undecided.
  // The same question gets the same answer.
  std::optional<Term> someValue(PathCondition path, Term term);

  // The names of the term's variables that may still take more than `count` values, judging by intervals.
  std::vector<std::string> variablesWiderThan(PathCondition path, Term term, uint64_t count);
  // Values that satisfy the path, small ones preferred, for its variables in the order of their creation.
  // None if undecided.
  std::optional<std::vector<Assignment>> witness(PathCondition path);

  // Asked from another thread about every 50 ms while Z3 works; true abandons the question as undecided.
  void stopWhen(std::function<bool()> shouldStop);
  // Once Z3 has spent so many ticks in all, its questions stay undecided.
  // `poll` is called before each decision and assumption, which can be slow on a long path, and may throw.
  void limit(uint64_t solverTicks, std::function<void()> poll);
  [[nodiscard]] Counters counters() const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace turnstile::prover
