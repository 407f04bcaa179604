#include "prover/forms/formula_text.h"

#include <charconv>
#include <utility>

#include "prover/forms/tuning.h"
#include "prover/terms/term_text.h"

namespace turnstile::prover::forms {
namespace {

constexpr size_t mostShown = 3;  // of a sum or a list

std::string textOfNumber(double number) {
  std::array<char, 32> digits{};
  return {digits.data(), std::to_chars(digits.begin(), digits.end(), number, std::chars_format::general, 9).ptr};
}

}  // namespace

bool FormulaText::isFull() const { return text_.size() > tuning::maxTextOfASummand; }

std::string FormulaText::take() {
  if (isFull()) text_.replace(tuning::maxTextOfASummand, std::string::npos, "...");
  return std::exchange(text_, {});
}

std::string FormulaText::of(const Summand& summand) {
  write(summand);
  return take();
}

std::string FormulaText::of(const Condition& condition) {
  const Atom atom = polynomials_[condition.atom];
  const bool isDivisor = condition.kind == Condition::Kind::IsNotZero;
  const bool isApplication = atom.kind == Atom::Kind::Apply;
  isApplication || (isDivisor && atom.kind != Atom::Kind::Sum) ? write(condition.atom) : write(atom.polynomial());
  const std::string subject = "`" + take() + "`";
  if (isDivisor) return "the divisor " + subject + " is zero";
  if (isApplication) return "an argument of " + subject + " is out of range";
  return atom.kind == Atom::Kind::Log ? "the argument " + subject + " of a logarithm is not positive"
                                      : "the argument " + subject + " of a root is negative";
}

void FormulaText::write(const Summand& summand) {
  if (isFull()) return;
  const std::span<const Factor> factors = polynomials_.factorsOf(summand.monomial);
  const bool hasExponent = summand.monomial.exponent != Polynomial::Zero;
  const char* separator = "";
  if (summand.coefficient > Coefficient::MinusOne || (!hasExponent && std::ranges::all_of(factors, isReciprocal))) {
    text_ += textOfNumber(polynomials_.valueOf(summand.coefficient).get_d());
    separator = " * ";
  } else if (summand.coefficient == Coefficient::MinusOne) {
    text_ += "-";
  }
  for (const Factor factor : factors) {
    if (isReciprocal(factor)) continue;
    text_ += std::exchange(separator, " * ");
    write(atomOf(factor));
  }
  if (hasExponent) {
    text_.append(separator).append("exp(");
    write(summand.monomial.exponent);
    text_ += ")";
  }
  for (const Factor factor : factors) {
    if (!isReciprocal(factor)) continue;
    text_ += " / ";
    write(atomOf(factor));
  }
}

void FormulaText::write(Polynomial polynomial) {
  const std::span<const Summand> summands = polynomials_[polynomial];
  if (summands.empty()) text_ += "0";
  for (size_t i = 0; i < std::min(summands.size(), mostShown); ++i) {
    const size_t start = text_.size();
    write(summands[i]);
    if (i == 0 || start == text_.size()) continue;
    text_[start] == '-' ? text_.replace(start, 1, " - ") : text_.insert(start, " + ");
  }
  if (summands.size() > mostShown) text_ += " + " + std::to_string(summands.size() - mostShown) + " more";
}

void FormulaText::writeLeaf(Node node) {
  if (node.kind == Kind::Constant) {
    text_ += textOfNumber(graph_.constantOf(node));
    return;
  }
  const Leaf& leaf = graph_.leafOf(node);
  const std::string term = textOf(terms_, leaf.term);
  text_ += term.find('~') == std::string::npos ? term : "(bits of a float)";
  if (leaf.lowestBit != 0) text_ += "@" + std::to_string(leaf.lowestBit);
}

void FormulaText::write(AtomId id) {
  if (isFull()) return;
  const Atom atom = polynomials_[id];
  if (atom.kind == Atom::Kind::Leaf) return writeLeaf(graph_[NodeId{atom.subject}]);
  if (atom.kind < Atom::Kind::Greatest) {
    text_ += atom.kind == Atom::Kind::Log ? "log(" : atom.kind == Atom::Kind::SquareRoot ? "sqrt(" : "(";
    write(atom.polynomial());
    text_ += atom.kind == Atom::Kind::IsPositive ? " > 0)" : ")";
    return;
  }
  text_ += atom.kind == Atom::Kind::Greatest ? "max" : graph_.function(atom.function).name;
  const std::span<const uint32_t> list = polynomials_.list(atom.subject);
  for (size_t i = 0; i < std::min(list.size(), mostShown); ++i) {
    text_ += i == 0 ? "(" : ", ";
    write(Polynomial{list[i]});
  }
  text_ += list.size() > mostShown ? ", " + std::to_string(list.size() - mostShown) + " more)" : ")";
}

}  // namespace turnstile::prover::forms
