// Where a formula is defined: its divisors are not zero, and its logarithms and roots are within their domains.
//
// A polynomial has forgotten what has cancelled, so these conditions are kept beside it. Two formulas are taken to be
// equal only if they have the same ones.
#pragma once

#include "prover/forms/polynomials.h"

namespace turnstile::prover::forms {

struct Condition {
  enum class Kind : uint32_t { IsNotZero, IsInDomain };
  Kind kind = Kind::IsNotZero;
  AtomId atom{};
  uint32_t guards = 0;  // a list of polynomials that are 0 or 1. It is required only where all are 1.

  friend bool operator==(const Condition&, const Condition&) = default;
};

enum class Domain : uint32_t { Everywhere };  // a set of conditions

class Domains {
 public:
  explicit Domains(Polynomials& polynomials) : polynomials_(&polynomials) {}

  Domain where(Condition::Kind kind, std::span<const AtomId> atoms);
  Domain intersection(std::span<const Domain> domains);
  // For one arm of a choice, without the conditions that the choice has anyway.
  Domain guarded(Domain domain, Polynomial guard, Domain ofChoice);
  std::vector<Condition> conditionsOf(Domain domain);  // those that are not known to hold, in a fixed order

 private:
  Domain of(std::vector<uint32_t> conditions);
  [[nodiscard]] std::span<const uint32_t> idsOf(Domain domain) const {
    return polynomials_->list(static_cast<uint32_t>(domain));
  }
  bool alwaysHolds(const Condition& condition);

  Polynomials* polynomials_;
  InternTable<Condition> conditions_;
};

}  // namespace turnstile::prover::forms
