// D = A * B + C, on the operands of all threads at once.
//
// PTX leaves open in which order a product of floats narrower than doubles is summed, and how it is rounded. Here the
// terms are summed as doubles and rounded once. Wherever no partial sum needs rounding, as for small integers, every
// order gives that result; a verdict states the assumption. A result is undefined if anything in its row of A, its
// column of B or its own element of C is.
#pragma once

#include <cfenv>
#include <cstdint>
#include <optional>
#include <vector>

#include "frontend/ptx/matrix/layouts.h"

namespace turnstile::frontend::ir::ptx::matrix {

// A, or B transposed.
class Factor {
 public:
  Factor(uint32_t rows, uint32_t depth) : rows_(rows), numbers_(size_t{rows} * depth), undefined_(rows) {}

  // All elements of a word of that many bits, which go along the row.
  void setRun(CollectiveCall& call, Cell first, Format format, Value word, unsigned wordWidth);
  void set(Cell cell, Format format, Value element) {
    if (element.isConcrete()) {
      numbers_[(size_t{cell.column} * rows_) + cell.row] = decode(format, element.bits);
    } else {
      if (element.isTerm()) setTerm(cell, element.term());
      undefined_[cell.row] = leastDefined(undefined_[cell.row], element);
    }
  }

  [[nodiscard]] uint32_t rows() const { return rows_; }
  [[nodiscard]] uint32_t depth() const { return static_cast<uint32_t>(numbers_.size()) / rows_; }
  [[nodiscard]] const double* column(uint32_t index) const { return &numbers_[size_t{index} * rows_]; }
  // Concrete if the whole row is, and otherwise the least defined of its elements.
  [[nodiscard]] Value summaryOf(uint32_t row) const { return undefined_[row]; }
  [[nodiscard]] bool hasConcreteRow() const;
  // None if the element is a number.
  [[nodiscard]] prover::Term termAt(Cell cell) const {
    return terms_.empty() ? prover::Term{} : terms_[(size_t{cell.column} * rows_) + cell.row];
  }

 private:
  void setTerm(Cell cell, prover::Term term);

  uint32_t rows_;
  std::vector<double> numbers_;
  std::vector<prover::Term> terms_;  // likewise, once there is any
  std::vector<Value> undefined_;
};

// A fragment among the inputs of a collective.
struct Input : Fragment {
  uint32_t first = 0;
};

// A has only half of its columns, and a register of metadata says where they lie.
struct Sparsity {
  uint32_t input = 0;
  uint32_t selector = 0;  // which of four lanes have it
  bool isOrdered = false;
};

// How many of four lanes it takes to hold the metadata of their rows. `depth` counts the columns that A has.
uint32_t lanesWithMetadata(Format format, uint32_t depth);

struct Product {
  Input a;  // a factor in shared memory has only a format
  Input b;
  Input c;
  Fragment d;
  std::optional<Sparsity> sparsity;
  bool isNegated = false;
  bool saturates = false;
  bool countsDifferences = false;  // of bits, where a product counts those that both have
  int rounding = FE_TONEAREST;     // of doubles
};

Factor gather(CollectiveCall& call, const Input& input, uint32_t rows, uint32_t depth);
// Gives the call its results. Without `adds`, C is taken as zero, whatever it holds.
void multiply(CollectiveCall& call, const Product& product, Factor a, const Factor& b, bool adds = true);

}  // namespace turnstile::frontend::ir::ptx::matrix
