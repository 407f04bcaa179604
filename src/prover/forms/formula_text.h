// Parts of a normal form, for a report. The text is cut short if it is long.
#pragma once

#include <string>

#include "prover/forms/domains.h"
#include "prover/forms/graph.h"
#include "prover/terms/term_table.h"

namespace turnstile::prover::forms {

class FormulaText {
 public:
  FormulaText(const Polynomials& polynomials, const Graph& graph, const TermTable& terms)
      : polynomials_(polynomials), graph_(graph), terms_(terms) {}

  std::string of(const Summand& summand);
  std::string of(const Condition& condition);

 private:
  [[nodiscard]] bool isFull() const;
  std::string take();
  void write(const Summand& summand);
  void write(Polynomial polynomial);
  void write(AtomId id);
  void writeLeaf(Node node);

  const Polynomials& polynomials_;
  const Graph& graph_;
  const TermTable& terms_;
  std::string text_;
};

}  // namespace turnstile::prover::forms
