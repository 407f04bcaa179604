#include "proof/execution/cases.h"

#include "proof/tuning.h"
#include "prover/terms/restatement.h"

namespace turnstile::proof {

uint32_t Route::choose(uint32_t outcomes) {
  if (position_ == choices_.size()) choices_.emplace_back(0, outcomes);
  return choices_[position_++].first;
}

bool Route::advance() {
  position_ = 0;
  while (!choices_.empty() && ++choices_.back().first == choices_.back().second) choices_.pop_back();
  return !choices_.empty();
}

void Cases::restrictTo(Term condition) {
  if (!formulas_.assume(condition)) throw Excluded();
}

Term Cases::input(model::Type type, const std::string& name) {
  const Term variable = formulas_.input(type.width, name);
  inputs_[variable] = type;
  return variable;
}

Symbol Cases::arbitrary(const Path& path, const Instruction& instruction) {
  if (instruction.type.isExact()) throw Obstacle("an unbounded number");
  // Any value stands for an element whose index may differ from thread to thread.
  if (instruction.flags.fresh || (instruction.a.exists() && thread_.isOnDevice()))
    return thread_.symbols.of(thread_.fresh(instruction.type.width));
  std::string name = thread_.program.texts[instruction.x];
  if (instruction.a.exists()) {
    const Term index = thread_.use(path, instruction.a, model::types::i64);
    const std::optional<uint64_t> known = formulas_.valueOf(index);
    if (!known) return thread_.symbols.of(formulas_.apply(functionOf({name, instruction.type}), {index}));
    name.append("[").append(std::to_string(*known)).append("]");
  }
  return thread_.symbols.of(input(instruction.type, name));
}

Function Cases::functionOf(const InputArray& array) {
  for (const auto& [function, known] : arrays_) {
    if (known == array) return function;
  }
  return arrays_.emplace(formulas_.declare(array.type.width), array).first->first;
}

Symbol Cases::choose(const Path& path, const Instruction& instruction) {
  const uint64_t count = thread_.known(path, instruction.a);
  if (thread_.isOnDevice() || count == 0 || count > INT32_MAX) throw Obstacle("a choice");
  return thread_.symbols.word(route_.choose(static_cast<uint32_t>(count)));
}

// An assumption counts only for what comes after it. So it becomes a premise of the whole proof only if nothing that
// could fail has come before, and it is the same for all threads.
void Cases::assume(const Path& path, const Instruction& instruction) {
  if (instruction.as<model::Assumption>() != model::Assumption::ExcludesInputs) throw Obstacle("an assumption");
  const Term holds = formulas_.implies(path.guard.term, thread_.use(path, instruction.a, model::types::boolean));
  Log& log = thread_.log;
  const bool comesFirst =
      log.obligations.empty() && log.startObligations.empty() && !log.hasWrites() && thread_.loops.empty();
  for (const Term conjunct : formulas_[holds].is(Operator::And) ? formulas_.conjunctsOf(holds) : std::vector{holds}) {
    if (comesFirst && formulas_.dependenceOf(conjunct) == 0) {
      restrictTo(conjunct);
    } else {
      log.assumed = formulas_.both(log.assumed, conjunct);
    }
  }
  if (thread_.isOnDevice() && comesFirst) splitInputs();
}

bool Cases::decide(Term condition) {
  if (const auto value = formulas_.valueOf(condition)) return *value != 0;
  const bool holds = route_.choose(2) == 1;
  restrictTo(holds ? condition : formulas_.no(condition));
  return holds;
}

void Cases::bound(Term input, bool isFromAbove) {
  const Range range = formulas_.rangeOf(input, Signedness::Signed);
  const prover::Wide sign = isFromAbove ? 1 : -1;
  const auto isBeyond = [&](prover::Wide limit) {
    const Term number = formulas_.number(formulas_.widthOf(input), static_cast<uint64_t>(sign * limit));
    return isFromAbove ? formulas_.binary(Operator::Less, number, input)
                       : formulas_.binary(Operator::Less, input, number);
  };
  prover::Wide high = tuning::farthestBoundSought;
  prover::Wide low = std::max(isFromAbove ? range.low : -range.high, -high);
  if ((isFromAbove ? range.high : -range.low) <= high || low > high) return;
  if (!oracle_.refutesAtOnce(isBeyond(high))) {
    // A premise such as `i + 1 <= n` also holds where it overflows. Those values are a case of their own.
    const Term isHuge = isBeyond(prover::Wide{1} << (formulas_.widthOf(input) - 2));
    if (!oracle_.refutesAtOnce(formulas_.both(isBeyond(high), formulas_.no(isHuge))) || decide(isHuge)) return;
  }
  while (low < high) {
    const prover::Wide middle = low + ((high - low) / 2);
    oracle_.refutesAtOnce(isBeyond(middle)) ? high = middle : low = middle + 1;
  }
  restrictTo(formulas_.no(isBeyond(high)));
}

void Cases::boundInputs() {
  // Intervals have all that there is to know of a premise that is a bound itself.
  std::set<Term> bounded;
  for (const Term premise : std::span(formulas_.premises()).subspan(premisesUsed_)) {
    const prover::Fact fact = prover::restate(formulas_.table(), prover::factThat(premise));
    if (inputs_.contains(fact.term) && fact.values.pieces().size() == 1) continue;
    std::ranges::copy(formulas_.table().variablesOf(premise), std::inserter(bounded, bounded.end()));
  }
  for (const auto& [input, type] : inputs_) {
    if (!bounded.contains(input) || type.kind != model::Type::Kind::Bits || type.width < 32) continue;
    bound(input, false);
    bound(input, true);
  }
  premisesUsed_ = formulas_.premises().size();
}

void Cases::splitShift(Term amount) {
  if (thread_.isOnDevice() && formulas_.dependenceOf(amount) == 0 &&
      formulas_.highestOf(amount) < tuning::maxValuesSplit)
    splitIfWanted(amount);
}

void Cases::splitInputs() {
  for (const auto& [input, type] : inputs_) {
    const Range range = formulas_.rangeOf(input, Signedness::Signed);
    const prover::Wide values = range.high - range.low + 1;
    if (values == 1 || values > tuning::maxValuesSplit || values * count_ > tuning::maxCases) continue;
    hasInputsToSplit_ = true;
    if (!splitsInputs_) return;
    count_ *= static_cast<uint64_t>(values);
    restrictTo(formulas_.is(input, static_cast<uint64_t>(range.low + route_.choose(static_cast<uint32_t>(values)))));
  }
}

uint64_t Cases::split(Term term, uint64_t highest) {
  if (const auto value = formulas_.valueOf(term)) return *value;
  if (!decide(formulas_.atMost(term, highest))) throw Obstacle("the shape of the launch");
  const Range range = formulas_.rangeOf(term, Signedness::Unsigned);
  const uint64_t step = uint64_t{1} << std::min(formulas_.trailingZerosOf(term), 31U);
  const uint64_t first = (static_cast<uint64_t>(range.low) + step - 1) / step;
  const uint64_t last = std::min(static_cast<uint64_t>(range.high), highest) / step;
  if (first > last) throw Excluded();
  const uint64_t value = (first + route_.choose(static_cast<uint32_t>(last - first + 1))) * step;
  restrictTo(formulas_.is(term, value));
  return value;
}

Term Cases::splitIfWanted(Term term) {
  const Range range = formulas_.rangeOf(term, Signedness::Unsigned);
  const prover::Wide values = range.high - range.low + 1;
  if (values == 1 || values * count_ > tuning::maxCases) return formulas_.settle(term);
  hasInputsToSplit_ = true;
  if (!splitsInputs_) return term;
  count_ *= static_cast<uint64_t>(values);
  return formulas_.word(split(term, static_cast<uint64_t>(range.high)));
}

}  // namespace turnstile::proof
