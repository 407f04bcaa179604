#include "proof/terms/thread_cases.h"

#include <algorithm>
#include <span>

#include "proof/terms/integers.h"
#include "proof/tuning.h"

namespace turnstile::proof {
namespace {

Term casesLeft(Formulas& formulas, Integers& integers, Term condition, std::span<const Term> coordinates,
               const std::function<void()>& poll) {
  if (formulas.isFalse(condition)) return condition;
  if (coordinates.empty()) return integers.boundsContradict(condition) ? formulas.truth(false) : condition;
  poll();
  const Term coordinate = coordinates.front();
  Term left = formulas.truth(false);
  for (uint64_t value = 0; value <= formulas.highestOf(coordinate); ++value) {
    const Term one = formulas.substitute(condition, coordinate, formulas.number(formulas.widthOf(coordinate), value));
    left = formulas.either(left, casesLeft(formulas, integers, one, coordinates.subspan(1), poll));
  }
  return left;
}

}  // namespace

Term byThreads(Formulas& formulas, Term condition, const std::set<Term>& variables, const std::function<void()>& poll) {
  if (std::ranges::none_of(variables, std::bind_front(&Formulas::isLookup, &formulas))) return condition;
  std::vector<Term> coordinates;
  uint64_t cases = 1;
  for (const Term variable : variables) {
    if (formulas.applicationOf(variable) != nullptr || formulas.dependenceOf(variable) != onThread) continue;
    coordinates.push_back(variable);
    cases *= formulas.highestOf(variable) + 1;
    if (cases > tuning::maxThreadsTabulated * tuning::maxThreadsTabulated) return condition;
  }
  Integers integers(formulas, SIZE_MAX);
  return casesLeft(formulas, integers, condition, coordinates, poll);
}

}  // namespace turnstile::proof
