// The inputs, the assumptions about them, and the cases into which they are split. The host's branches are not merged,
// since they choose a kernel or the shape of a launch. Each case is proved by a run of its own, and the routes of the
// runs together cover every input.
#pragma once

#include "proof/execution/generic_thread.h"
#include "proof/oracle.h"

namespace turnstile::proof {

// The choices that select one case, enumerated depth first.
class Route {
 public:
  uint32_t choose(uint32_t outcomes);
  // False if that was the last case.
  bool advance();

 private:
  std::vector<std::pair<uint32_t, uint32_t>> choices_;  // the outcome, and their number
  size_t position_ = 0;
};

// No input is in this case.
struct Excluded : std::exception {};

// An input with elements. Read at an index that is not constant, it is an unknown function.
struct InputArray {
  std::string name;
  model::Type type;

  friend bool operator==(const InputArray&, const InputArray&) = default;
};

class Cases {
 public:
  Cases(GenericThread& thread, Oracle& oracle, Route& route, bool splitsInputs)
      : thread_(thread), oracle_(oracle), route_(route), splitsInputs_(splitsInputs) {}

  Term input(model::Type type, const std::string& name);
  Symbol arbitrary(const Path& path, const Instruction& instruction);
  Symbol choose(const Path& path, const Instruction& instruction);
  void assume(const Path& path, const Instruction& instruction);
  bool decide(Term condition);
  // Gives intervals the bounds that follow from the premises, which decide what wraps and how long loops are.
  void boundInputs();
  // A shift, a product or a loop bound that is constant in each case may be too much for the solver as a variable.
  void splitInputs();
  // The value that the term has in this case, with a case for each up to `highest`.
  uint64_t split(Term term, uint64_t highest);
  // Likewise, but only if the tactic says so and they are few. Otherwise the term stays as it is.
  Term splitIfWanted(Term term);
  void splitShift(Term amount);  // likewise, if it is the same for all threads

  [[nodiscard]] const std::map<Term, model::Type>& inputs() const { return inputs_; }
  [[nodiscard]] const std::map<Function, InputArray>& arrays() const { return arrays_; }
  [[nodiscard]] bool hasInputsToSplit() const { return hasInputsToSplit_; }

 private:
  void restrictTo(Term condition);
  void bound(Term input, bool isFromAbove);
  Function functionOf(const InputArray& array);

  GenericThread& thread_;
  Formulas& formulas_ = thread_.formulas;
  Oracle& oracle_;
  Route& route_;
  size_t premisesUsed_ = 0;  // for the bounds of inputs
  bool splitsInputs_;
  bool hasInputsToSplit_ = false;
  uint64_t count_ = 1;  // of the cases into which inputs have been split
  std::map<Term, model::Type> inputs_;
  std::map<Function, InputArray> arrays_;
};

}  // namespace turnstile::proof
