// Terms over machine integers, simplified by intervals, with uninterpreted functions. Each application of a function is
// a variable, and the solver is told only on demand that equal arguments give equal results (Ackermann's reduction).
// Leaving that out only allows more values, so what is impossible without it is impossible with it.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <unordered_map>
#include <vector>

#include "prover/terms/term_builder.h"
#include "prover/terms/value_set.h"

namespace turnstile::proof {

using prover::noTerm;
using prover::Operator;
using prover::Range;
using prover::Signedness;
using prover::Term;

// What a term may vary with, as bits.
using Dependence = uint64_t;
inline constexpr Dependence onThread = 1;
inline constexpr Dependence onBlock = 2;
inline constexpr Dependence onPartner = uint64_t{1} << 63U;
inline constexpr size_t maxLoopDepth = 16;
constexpr Dependence onIteration(size_t depth) { return uint64_t{4} << (2 * depth); }
constexpr Dependence onTrialIteration(size_t depth) { return uint64_t{8} << (2 * depth); }

enum class Function : uint32_t {};

struct Application {
  Function function{};
  std::vector<Term> arguments;

  friend auto operator<=>(const Application&, const Application&) = default;
};

// Replacements for variables, and all that follows from them so far.
struct Renaming {
  std::unordered_map<Term, Term> results;
  Dependence affects = 0;
};

class Formulas {
 public:
  Formulas() = default;
  Formulas(const Formulas&) = delete;
  Formulas& operator=(const Formulas&) = delete;

  [[nodiscard]] prover::TermTable& table() { return terms_; }
  [[nodiscard]] prover::Node operator[](Term term) const { return terms_[term]; }
  [[nodiscard]] unsigned widthOf(Term term) const { return terms_.sortOf(term).width; }

  Term number(unsigned width, uint64_t bits);
  Term word(uint64_t bits) { return number(64, bits); }
  Term truth(bool value) { return terms_.truth(value); }
  Term input(unsigned width, std::string_view name) { return terms_.variable(prover::bitsSort(width), name); }
  Term variable(unsigned width, Dependence dependence, uint64_t highest = UINT64_MAX);

  Function declare(unsigned width, uint64_t highest = UINT64_MAX);
  // A function whose first argument selects one of the entries, and whose others replace the parameters in that. It may
  // be applied only where there is an entry.
  Function declareTable(std::map<uint64_t, Term> entries, std::vector<Term> parameters);
  Term apply(Function function, std::vector<Term> arguments);
  [[nodiscard]] const Application* applicationOf(Term variable) const;
  [[nodiscard]] bool isLookup(Term variable) const;  // an application of a table
  // The fact holds for all applications of that function. The arguments of this one must be plain variables.
  void define(Term application, Term fact);
  Term definitionOf(Term application);
  // The function is this operation on floats, which is too costly to tell the solver unless all else fails.
  void interpret(Function function, const prover::Node& operation) { floatOperations_[function] = operation; }
  // That an application has the result of its operation, if it has one.
  std::optional<Term> meaningOf(Term application);

  // These give a constant if intervals allow only one.
  Term binary(Operator op, Term left, Term right);
  Term add(Term left, Term right) { return binary(Operator::Add, left, right); }
  Term subtract(Term left, Term right) { return binary(Operator::Subtract, left, right); }
  Term negate(Term term) { return subtract(number(widthOf(term), 0), term); }
  Term times(Term term, uint64_t factor) { return binary(Operator::Multiply, term, number(widthOf(term), factor)); }
  Term equal(Term left, Term right) { return binary(Operator::Equal, left, right); }
  Term is(Term term, uint64_t bits) { return equal(term, number(widthOf(term), bits)); }
  Term below(Term left, Term right) { return binary(Operator::LessUnsigned, left, right); }
  Term atMost(Term term, uint64_t highest);
  Term both(Term left, Term right) { return binary(Operator::And, left, right); }
  Term all(std::initializer_list<Term> conditions);
  Term either(Term left, Term right) { return binary(Operator::Or, left, right); }
  Term no(Term condition) { return build_.negation(condition); }
  Term implies(Term premise, Term conclusion) { return either(no(premise), conclusion); }
  Term select(Term condition, Term whenTrue, Term whenFalse) { return build_.select(condition, whenTrue, whenFalse); }
  Term resize(Term term, unsigned width, Signedness signedness = Signedness::Unsigned);
  Term extract(Term term, unsigned lowestBit, unsigned width) { return build_.extract(term, lowestBit, width); }
  Term concatenate(Term high, Term low) { return build_.concatenate(high, low); }
  // The term if the variable can have its value, and else zero. Terms are simplified by the ranges of their variables.
  Term fitTo(Term variable, Term term);
  Term settle(Term term);
  // Whether two runs of bytes have one in common.
  Term overlap(Term first, uint32_t firstSize, Term second, uint32_t secondSize);

  [[nodiscard]] std::optional<uint64_t> valueOf(Term term) const;
  [[nodiscard]] bool isTrue(Term condition) const { return valueOf(condition) == 1; }
  [[nodiscard]] bool isFalse(Term condition) const { return valueOf(condition) == 0; }
  Range rangeOf(Term term, Signedness signedness);
  uint64_t highestOf(Term term) { return static_cast<uint64_t>(rangeOf(term, Signedness::Unsigned).high); }
  Dependence dependenceOf(Term term);
  bool dependsOn(Term term, Dependence dependence) { return (dependenceOf(term) & dependence) != 0; }
  unsigned trailingZerosOf(Term term);
  bool isAligned(Term offset, uint32_t size);
  // The term as a symbolic part, which may be none, plus a constant.
  [[nodiscard]] std::pair<Term, uint64_t> split(Term term) const;
  // Conditions that follow from this one by its form.
  std::vector<Term> conjunctsOf(Term condition);
  // The constants among which the term selects. Empty if it is not of that form.
  [[nodiscard]] std::vector<uint64_t> casesOf(Term term) const;

  void rename(Renaming& renaming, Term variable, Term replacement);
  // Renames a variable to a new one of the same range, and gives that. A constant stays as it is.
  Term renameApart(Renaming& renaming, Term old);
  Term substitute(Term term, Renaming& renaming);
  Term substitute(Term term, Term variable, Term replacement);

  // Adds a premise of all later questions. False if intervals show that the premises contradict each other.
  bool assume(Term condition);
  [[nodiscard]] const std::vector<Term>& premises() const { return premises_; }
  [[nodiscard]] const prover::ValueSet* limitsOf(Term variable) const;

 private:
  struct Declaration {
    unsigned width = 0;
    uint64_t highest = 0;
    Term example{};
    Term fact{};
    std::map<uint64_t, Term> entries;  // of a table, in the arguments of the example
  };

  Term reorderedSum(Operator op, Term left, Term right);
  Term atArgumentsOf(Term example, const std::vector<Term>& arguments, Term term);
  std::optional<Term> cancelled(Operator op, Term left, Term right);
  Term rebuild(Term term, const std::vector<Term>& parts);
  [[nodiscard]] std::vector<Term> partsOf(Term term) const;

  prover::TermTable terms_;
  prover::TermBuilder build_{terms_};
  std::vector<Declaration> functions_;
  std::map<Application, Term> applications_;
  std::unordered_map<Term, const Application*> applied_;
  std::unordered_map<Term, Dependence> ownDependences_;
  std::vector<Dependence> dependences_{0};
  std::vector<uint8_t> trailingZeros_{0};
  std::unordered_map<Term, prover::ValueSet> limits_;
  std::unordered_map<Term, prover::ValueSet> assumed_;
  std::vector<std::optional<Range>> ranges_;
  std::unordered_map<Term, std::vector<Term>> conjuncts_;
  std::vector<Term> premises_;
  std::map<Function, prover::Node> floatOperations_;
};

}  // namespace turnstile::proof
