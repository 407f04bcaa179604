#include "proof/oracle.h"

#include <algorithm>
#include <unordered_set>

#include "proof/terms/integers.h"
#include "proof/terms/thread_cases.h"
#include "proof/tuning.h"
#include "prover/terms/restatement.h"

namespace turnstile::proof {

Oracle::Oracle(Formulas& formulas, int rounds, std::function<bool()> isStopped, std::function<void(uint64_t)> announce)
    : formulas_(formulas), rounds_(rounds), announce_(std::move(announce)), solver_(formulas.table()) {
  solver_.stopWhen(std::move(isStopped));
}

void Oracle::addVariablesOf(Question& question, Term term) {
  for (const Term variable : formulas_.table().variablesOf(term)) {
    if (question.variables.insert(variable).second && formulas_.applicationOf(variable) != nullptr)
      add(question, formulas_.definitionOf(variable));
  }
}

void Oracle::add(Question& question, Term condition) {
  if (formulas_.isTrue(condition)) return;
  question.conditions.push_back(condition);
  addVariablesOf(question, condition);
}

Oracle::Question Oracle::plain(Term condition) {
  Question question;
  add(question, condition);
  for (const Term premise : formulas_.premises()) add(question, premise);
  return question;
}

Oracle::Question Oracle::completed(Term condition) {
  Question question = plain(condition);
  std::map<Function, std::vector<Term>> met;
  std::set<Term> done;
  size_t congruences = 0;
  for (size_t round = 0; round < tuning::maxCongruenceDepth && done.size() < question.variables.size(); ++round) {
    for (const Term variable : std::set(question.variables)) {
      const Application* applied = formulas_.applicationOf(variable);
      if (!done.insert(variable).second || applied == nullptr || congruences > tuning::maxCongruences) continue;
      for (const Term argument : applied->arguments) addVariablesOf(question, argument);
      for (const Term other : met[applied->function]) {
        Term areAlike = formulas_.truth(true);
        for (size_t i = 0; i < applied->arguments.size(); ++i) {
          const Term theirs = formulas_.applicationOf(other)->arguments[i];
          areAlike = formulas_.both(areAlike, formulas_.equal(applied->arguments[i], theirs));
        }
        if (formulas_.isFalse(areAlike)) continue;
        add(question, formulas_.implies(areAlike, formulas_.equal(variable, other)));
        ++congruences;
      }
      met[applied->function].push_back(variable);
    }
  }
  return question;
}

Oracle::Question Oracle::withFloats(Question question) {
  std::vector<Term> meanings;
  for (const Term variable : question.variables) {
    if (const std::optional<Term> meaning = formulas_.meaningOf(variable)) meanings.push_back(*meaning);
  }
  question.hasFloats = !meanings.empty() && meanings.size() <= tuning::maxFloatOperations;
  if (question.hasFloats) question.conditions.insert(question.conditions.end(), meanings.begin(), meanings.end());
  return question;
}

Oracle::Question Oracle::mostExact(Term condition) {
  return possibleWithFloats_.contains(condition) ? withFloats(completed(condition)) : completed(condition);
}

prover::Solver::Result Oracle::solveAsBits(const Question& question, std::span<const Term> wanted, uint64_t ticks) {
  std::vector<prover::Fact> facts;
  facts.reserve(question.conditions.size());
  for (const Term condition : question.conditions) facts.push_back(prover::factThat(condition));
  for (const Term variable : question.variables) {
    if (const prover::ValueSet* limits = formulas_.limitsOf(variable)) facts.push_back({variable, *limits});
  }
  return solver_.solve(facts, wanted, ticks);
}

prover::Solver::Result Oracle::solveAsIntegers(const Question& question, std::span<const Term> wanted, uint64_t ticks) {
  Integers integers(formulas_, tuning::maxMonomials);
  std::vector<prover::Fact> facts;
  facts.reserve(question.conditions.size());
  for (const Term condition : question.conditions) facts.push_back(prover::factThat(integers.conditionFor(condition)));
  std::vector<Term> numbers;
  for (const Term term : wanted) numbers.push_back(integers.numberFor(term));
  for (const Term constraint : integers.finish()) facts.push_back(prover::factThat(constraint));
  prover::Solver::Result result = solver_.solve(facts, numbers, ticks);
  if (result.isSatisfiable == Answer::Yes && !integers.isExact()) return {};
  for (size_t i = 0; i < result.values.size(); ++i)
    result.values[i] = formulas_.number(formulas_.widthOf(wanted[i]), formulas_.valueOf(result.values[i]).value_or(0));
  return result;
}

// Integers are quicker on sums, products and quotients, but cannot say what masks and shifts by a variable do.
bool Oracle::isArithmetic(const Question& question) const {
  std::unordered_set<Term> seen;
  bool hasBitOperations = false;
  const auto visit = [&](Term term, const prover::Node& node) {
    seen.insert(term);
    hasBitOperations |= node.form == prover::Form::Binary && node.sort.width != 1 && node.op >= Operator::And &&
                        !formulas_.valueOf(node.right());
  };
  for (const Term condition : question.conditions)
    formulas_.table().walk(condition, [&](Term term) { return seen.contains(term); }, visit);
  return !hasBitOperations;
}

prover::Solver::Result Oracle::solve(const Question& question, std::span<const Term> wanted, int rounds) {
  if (question.hasFloats) {
    announce_(tuning::ticksForFloats);
    return solveAsBits(question, wanted, tuning::ticksForFloats);
  }
  const bool startsWithIntegers = isArithmetic(question) && integersAreQuicker_;
  uint64_t ticks = tuning::ticksOfTheFirstRound;
  for (int round = 0; round < std::min(rounds, rounds_); ++round, ticks *= tuning::roundGrowth) {
    for (const bool asIntegers : {startsWithIntegers, !startsWithIntegers}) {
      announce_(ticks);
      prover::Solver::Result result =
          asIntegers ? solveAsIntegers(question, wanted, ticks) : solveAsBits(question, wanted, ticks);
      if (result.isSatisfiable != Answer::Unknown) return result;
      if (result.isOutOfTicks) integersAreQuicker_ = !asIntegers;
    }
  }
  return {};
}

bool Oracle::refutesAtOnce(Term condition) {
  const Question question = plain(condition);
  const bool asIntegers = isArithmetic(question) && integersAreQuicker_;
  return (asIntegers ? solveAsIntegers(question, {}, tuning::ticksOfAnExtent)
                     : solveAsBits(question, {}, tuning::ticksOfAnExtent))
             .isSatisfiable == Answer::No;
}

bool Oracle::hasRefuted(Term condition) const {
  const auto known = answers_.find(condition);
  return formulas_.isFalse(condition) || (known != answers_.end() && known->second == Answer::No);
}

Answer Oracle::isPossible(Term condition) {
  ++questions_;
  if (formulas_.isFalse(condition)) return Answer::No;
  const auto [entry, isNew] = answers_.try_emplace(condition, Answer::Unknown);
  if (!isNew) return entry->second;
  Question simple = plain(condition);
  if (const Term cases = byThreads(formulas_, condition, simple.variables, [this] { announce_(0); });
      cases != condition) {
    if (formulas_.isFalse(cases)) return entry->second = Answer::No;
    simple = plain(condition = cases);
  }
  entry->second = solve(simple).isSatisfiable;
  if (entry->second != Answer::Yes) return entry->second;
  const Question full = completed(condition);
  if (full.conditions.size() > simple.conditions.size()) entry->second = solve(full).isSatisfiable;
  if (const Question exact = withFloats(full); entry->second == Answer::Yes && exact.hasFloats) {
    const Answer answer = solve(exact).isSatisfiable;
    if (answer == Answer::No) entry->second = answer;
    if (answer == Answer::Yes) possibleWithFloats_.insert(condition);
  }
  return entry->second;
}

}  // namespace turnstile::proof
