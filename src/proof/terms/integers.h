// Restates a question about machine integers as one about unbounded integers, with wrapping made explicit where
// intervals cannot rule it out. Products and quotients that defeat bit-blasting are then mere arithmetic. What
// it cannot restate becomes an unknown, which only allows more values.
#pragma once

#include <map>
#include <vector>

#include "proof/terms/formulas.h"
#include "proof/terms/polynomials.h"

namespace turnstile::proof {

class Integers {
 public:
  // A polynomial with more monomials becomes a variable.
  Integers(Formulas& formulas, size_t maxMonomials) : formulas_(formulas), maxMonomials_(maxMonomials) {}

  Term conditionFor(Term condition);
  Term numberFor(Term bits);
  // Whether one of its conjuncts is a comparison that is false by bounds alone, once the others are taken as true.
  bool boundsContradict(Term condition);
  // What the variables that stand for terms and their parts must satisfy.
  const std::vector<Term>& finish() { return algebra_.finish(); }
  // If not, some operation has been left open, and only "impossible" can be trusted.
  [[nodiscard]] bool isExact() const { return isExact_ && algebra_.isLinear(); }

 private:
  void translate(Term root);
  Term conditionOf(Term term, const prover::Node& node);
  Polynomial numberOf(Term term, const prover::Node& node);
  Polynomial arithmetic(Term term, const prover::Node& node);
  Polynomial anyValueOf(Term term);
  Polynomial read(Term term, Signedness signedness);
  Polynomial factor(Term term);
  std::pair<Polynomial, Polynomial> divide(const Polynomial& dividend, const Polynomial& divisor);
  Polynomial masked(Term term, uint64_t mask);

  Formulas& formulas_;
  size_t maxMonomials_;
  prover::TermBuilder build_{formulas_.table()};
  Polynomials algebra_{formulas_.table()};
  std::unordered_map<Term, Polynomial> numbers_;  // each equals its term modulo 2^width
  std::unordered_map<Term, Term> conditions_;
  std::map<std::pair<Term, Term>, std::pair<Polynomial, Polynomial>> quotients_;
  bool isExact_ = true;
};

}  // namespace turnstile::proof
