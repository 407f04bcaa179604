#include "prover/prover.h"

#include <bit>
#include <utility>

#include "prover/forms/deferred_floats.h"
#include "prover/solver/value_finder.h"
#include "prover/terms/folding.h"
#include "prover/terms/term_builder.h"
#include "prover/terms/term_text.h"

namespace turnstile::prover {
namespace {

// The path is satisfiable, so one impossible outcome makes the other certain.
template <typename IsPossible>
Truth truthFrom(IsPossible isPossible) {
  const Answer canFail = isPossible(false);
  if (canFail == Answer::No) return Truth::Always;
  const Answer canHold = isPossible(true);
  if (canHold == Answer::No) return Truth::Never;
  return canFail == Answer::Yes && canHold == Answer::Yes ? Truth::Sometimes : Truth::Undecided;
}

struct CachedBounds {
  PathCondition path{UINT32_MAX};
  bool exists = false;
  Bounds bounds;
};

}  // namespace

struct Prover::Parts {
  TermTable terms;
  TermBuilder build{terms};
  PathTable paths{terms};
  RangeCache ranges{terms, paths};
  Assumer assumer{terms, paths, ranges};
  Solver solver{terms};
  Decider decider{terms, paths, ranges, solver};
  ValueFinder values{terms, paths, ranges, assumer, decider, solver};
  std::vector<CachedBounds> bounds;  // by term
  uint64_t questions = 0;
  std::function<void()> poll;
  std::unique_ptr<DeferredFloats> floats;

  // Only the operations on floats take a deferred term as it is.
  Term ordinary(Term term) const { return DeferredFloats::isDeferred(term) ? floats->ordinary(term) : term; }

  [[gnu::noinline]] std::optional<Bounds> findBounds(PathCondition path, Term term) {
    const Sort sort = terms.sortOf(term);
    const Range range = readAs(ranges.rangeOn(path, term), sort, ownSignedness(sort));
    const bool exists = (range.isWhole || range.isPoint()) && range.low >= INT64_MIN && range.high <= INT64_MAX;
    const Bounds found{static_cast<int64_t>(range.low), static_cast<int64_t>(range.high)};
    if (!terms.isConstant(term)) {
      if (indexOf(term) >= bounds.size()) bounds.resize(indexOf(term) + size_t{1});
      bounds[indexOf(term)] = {path, exists, found};
    }
    return exists ? std::optional(found) : std::nullopt;
  }
};

Prover::Prover() : parts_(std::make_unique<Parts>()) {}

Prover::~Prover() = default;

Term Prover::constant(Sort sort, int64_t value) { return parts_->terms.constant(sort, value); }

Term Prover::constant(Sort sort, std::string_view digits) {
  return parts_->terms.constant(sort, parseRational(digits));
}

Term Prover::real(double value) { return parts_->terms.constant(realSort, mpq_class(value)); }

Term Prover::variable(Sort sort, std::string_view name) { return parts_->terms.variable(sort, name); }

Term Prover::binary(Operator op, Term left, Term right) {
  left = parts_->ordinary(left);
  return parts_->build.binary(op, left, parts_->ordinary(right));
}

Term Prover::negation(Term condition) { return parts_->build.negation(condition); }

Term Prover::select(Term condition, Term whenTrue, Term whenFalse) {
  if (DeferredFloats::isDeferred(whenTrue) || DeferredFloats::isDeferred(whenFalse))
    return parts_->floats->select(condition, whenTrue, whenFalse);
  return parts_->build.select(condition, whenTrue, whenFalse);
}

Term Prover::convert(Term term, Sort to, Signedness signedness) {
  return parts_->build.convert(parts_->ordinary(term), to, signedness);
}

Term Prover::extract(Term bits, unsigned lowestBit, unsigned width) {
  return parts_->build.extract(parts_->ordinary(bits), lowestBit, width);
}

Term Prover::concatenate(Term high, Term low) {
  high = parts_->ordinary(high);
  return parts_->build.concatenate(high, parts_->ordinary(low));
}

Term Prover::floatVariable(unsigned width, std::string_view name) {
  const Term term = variable(bitsSort(width), name);
  parts_->terms.markAsFloat(term);
  return term;
}

Term Prover::floatBinary(Operator op, Term left, Term right) {
  if (parts_->floats) return parts_->floats->binary(op, left, right);
  return parts_->build.ofFloats({Form::FloatBinary, op, isComparison(op) ? boolSort : sortOf(left), {left, right}});
}

Term Prover::floatConvert(FloatConversion conversion, Term term, unsigned width) {
  if (parts_->floats) return parts_->floats->convert(conversion, term, width);
  return parts_->build.ofFloats(
      Node::withDetail(Form::FloatConvert, bitsSort(width), term, static_cast<uint32_t>(conversion)));
}

Term Prover::floatMultiplyAdd(Term left, Term right, Term addend) {
  if (parts_->floats) return parts_->floats->multiplyAdd(left, right, addend);
  return parts_->build.ofFloats({.form = Form::FloatMultiplyAdd, .sort = sortOf(left), .slots = {left, right, addend}});
}

void Prover::deferFloats() { parts_->floats = std::make_unique<DeferredFloats>(parts_->terms); }

DeferredFloats* Prover::deferredFloats() const { return parts_->floats.get(); }

unsigned Prover::trailingZerosOf(Term bits) const {
  const Node node = parts_->terms[parts_->ordinary(bits)];
  if (node.isConstant()) return static_cast<unsigned>(std::countr_zero(static_cast<uint64_t>(node.value())));
  if (node.is(Operator::Multiply) && isConstant(node.right())) return trailingZerosOf(node.right());
  return node.is(Operator::Add) ? std::min(trailingZerosOf(node.left()), trailingZerosOf(node.right())) : 0;
}

Sort Prover::sortOf(Term term) const {
  return DeferredFloats::isDeferred(term) ? parts_->floats->sortOf(term) : parts_->terms.sortOf(term);
}

bool Prover::isConstant(Term term) const { return !DeferredFloats::isDeferred(term) && parts_->terms.isConstant(term); }

std::optional<int64_t> Prover::smallConstant(Term term) const {
  if (DeferredFloats::isDeferred(term)) return std::nullopt;
  const Node node = parts_->terms[term];
  return node.form == Form::Small ? std::optional(node.value()) : std::nullopt;
}

size_t Prover::bitsIn(Term constant) const {
  const mpq_class value = parts_->terms.valueOf(constant, Signedness::Signed);
  return mpz_sizeinbase(value.get_num_mpz_t(), 2) + mpz_sizeinbase(value.get_den_mpz_t(), 2);
}

double Prover::approximate(Term constant) const {
  return toDouble(parts_->terms.valueOf(constant, ownSignedness(sortOf(constant))));
}

std::string Prover::text(Term term) const { return textOf(parts_->terms, parts_->ordinary(term)); }

PathCondition Prover::assume(PathCondition path, Term condition) {
  if (parts_->poll) parts_->poll();
  return parts_->assumer.assume(path, condition);
}

Truth Prover::decide(PathCondition path, Term condition) {
  if (parts_->poll) parts_->poll();
  ++parts_->questions;
  return truthFrom([&](bool outcome) { return parts_->decider.isPossible(path, condition, outcome); });
}

Truth Prover::prove(PathCondition path, Term condition) {
  if (isConstant(condition)) return decide(path, condition);
  ++parts_->questions;
  return truthFrom([&](bool outcome) { return parts_->decider.askSolver(path, condition, outcome); });
}

std::optional<Bounds> Prover::bounds(PathCondition path, Term term) {
  Parts& parts = *parts_;
  ++parts.questions;
  term = parts.ordinary(term);
  if (indexOf(term) >= parts.bounds.size() || parts.bounds[indexOf(term)].path != path) {
    return parts.findBounds(path, term);
  }
  const CachedBounds& cached = parts.bounds[indexOf(term)];
  return cached.exists ? std::optional(cached.bounds) : std::nullopt;
}

std::optional<Term> Prover::someValue(PathCondition path, Term term) {
  ++parts_->questions;
  return parts_->values.someValue(path, parts_->ordinary(term));
}

std::vector<std::string> Prover::variablesWiderThan(PathCondition path, Term term, uint64_t count) {
  std::vector<std::string> names;
  for (const Term variable : parts_->terms.variablesOf(parts_->ordinary(term))) {
    if (parts_->paths.domainOf(path, variable).hasMoreThan(count)) names.push_back(parts_->terms.nameOf(variable));
  }
  return names;
}

void Prover::markAsElement(Term variable) { parts_->terms.markAsElement(variable); }

bool Prover::mentionsElement(PathCondition path, Term term, uint64_t widerThan) {
  return std::ranges::any_of(parts_->terms.variablesOf(parts_->ordinary(term)), [&](Term variable) {
    return parts_->terms.isElement(variable) && parts_->paths.domainOf(path, variable).hasMoreThan(widerThan);
  });
}

std::optional<std::vector<Assignment>> Prover::witness(PathCondition path) {
  const auto valuation = parts_->values.witness(path);
  if (!valuation) return std::nullopt;
  std::vector<Assignment> assignments;
  const TermTable& terms = parts_->terms;
  for (const auto& [variable, value] : *valuation)
    assignments.push_back({terms.nameOf(variable), terms.isFloat(variable) ? textOfFloat(terms[value]) : text(value)});
  return assignments;
}

void Prover::stopWhen(std::function<bool()> shouldStop) { parts_->solver.stopWhen(std::move(shouldStop)); }

void Prover::limit(uint64_t solverTicks, std::function<void()> poll) {
  parts_->solver.limitTicks(solverTicks);
  parts_->poll = std::move(poll);
}

Counters Prover::counters() const {
  constexpr uint32_t nodesInATerm = 16;  // by their size
  const uint32_t nodes = parts_->floats ? parts_->floats->graph().size() : 0;
  return {parts_->questions, parts_->solver.calls(), parts_->terms.size() + (nodes / nodesInATerm),
          parts_->paths.visits(), parts_->solver.ticks()};
}

}  // namespace turnstile::prover
