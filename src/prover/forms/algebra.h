// The identities of the reals by which polynomials are brought to a normal form: multiplying out, taking the common
// factor out of a divisor or a logarithm, and listing the candidates of a maximum. Each holds for all inputs, unless
// its comment says otherwise. The treatment of exp follows Volta (arXiv 2511.12638).
#pragma once

#include "prover/forms/polynomials.h"

namespace turnstile::prover::forms {

// How far the argument of a function is multiplied out. The shallow form leaves products of long sums as they are, so
// it is small for a variance or the layers of a network, but is the same only for formulas of much the same shape.
enum class Depth : uint8_t { Shallow, Expanded };

class Algebra : public Polynomials {
 public:
  explicit Algebra(Depth depth) : depth_(depth) {}

  Summand asFactor(Polynomial polynomial);  // a sum gets a name
  Summands multiplyOut(std::span<const Summand> summands) { return open(summands, false); }
  Polynomial normal(std::span<const Summand> summands);
  Polynomial normal(Polynomial polynomial);
  // Multiplies by divisors until none is left. The result is zero where the original is, if `isNotZero` is right.
  Summands clearDivisors(Summands summands, const std::function<bool(AtomId)>& isNotZero);

  // These two add to `partial` each atom that must not be zero, or must be within its domain.
  Summand divisor(const Summand& summand, std::vector<AtomId>& partial);
  Polynomial logarithm(Polynomial argument, std::vector<AtomId>& partial);  // right where that is positive
  AtomId squareRoot(Polynomial argument);
  Summand exponential(Polynomial argument);
  Polynomial isPositive(std::span<const Summand> summands);
  Polynomial withLeadingOne(Polynomial polynomial);  // or minus one: scaled by a positive number
  Polynomial greatest(Polynomial one, Polynomial other);

 private:
  struct Factored {
    Summand content;
    Polynomial rest{};  // the same for all multiples of a polynomial by a summand
  };

  Summands open(std::span<const Summand> summands, bool onlyLinear);
  std::optional<size_t> nextToOpen(const Summand& summand, bool onlyLinear);
  Summand without(const Summand& summand, size_t index);
  AtomId nameOf(Polynomial polynomial);
  Summand reciprocalOfSum(AtomId sum);
  Factored factored(Polynomial polynomial);
  bool isLowerExponent(Polynomial one, Polynomial other);
  std::optional<AtomId> soleAtomOf(const Summand& summand, Atom::Kind kind);

  Depth depth_;
  std::unordered_map<Polynomial, Polynomial> normals_;
};

}  // namespace turnstile::prover::forms
