#include "frontend/ptx/matrix/product.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "frontend/ptx/matrix/symbolic_product.h"

namespace turnstile::frontend::ir::ptx::matrix {
namespace {

// Metadata picks two of four units of this many bits.
uint32_t unitOf(Format format) { return widthOf(format) >= 16 ? 16 : 8; }

// The four bits of metadata for a group of four units in a row.
Value metadataOf(CollectiveCall& call, const Product& product, uint32_t depth, uint32_t row, uint32_t group) {
  const uint32_t lower = row / 8 % 2;
  const bool hasBothRows = unitOf(product.a.format) == 16;
  const uint32_t lane = (product.sparsity->selector * lanesWithMetadata(product.a.format, depth)) +
                        (hasBothRows ? group / 4 : (group / 8 * 2) + lower);
  const Value word = call.inputs((row / 16 * 32) + (row % 8 * 4) + lane)[product.sparsity->input];
  return elementOf(call, word, hasBothRows ? (lower * 4) + (group % 4) : group % 8, 4);
}

// For each element of A, row by row, its place along K. Undefined metadata makes its row of A undefined.
std::vector<uint32_t> placesOfSparse(CollectiveCall& call, const Product& product, Factor& a) {
  const Format format = product.a.format;
  const uint32_t inGroup = 2 * unitOf(format) / widthOf(format);
  std::vector<uint32_t> places;
  for (uint32_t row = 0; row < a.rows(); ++row) {
    for (uint32_t column = 0; column < a.depth(); ++column) {
      const uint32_t group = column / inGroup;
      const Value metadata = metadataOf(call, product, a.depth(), row, group);
      if (metadata.isTerm()) call.unsupported("symbolic metadata of a sparse matrix");
      if (!metadata.isConcrete()) {
        if (call.hasOpaqueData()) call.assume("the metadata of a sparse matrix is valid where it is arbitrary");
        a.set({row, column}, format, metadata);
        places.push_back(0);
        continue;
      }
      const std::array units = {static_cast<uint32_t>(metadata.bits) % 4, static_cast<uint32_t>(metadata.bits) / 4};
      const bool isValid = format == Format::TF32        ? units[0] % 2 == 0 && units[1] == units[0] + 1
                           : product.sparsity->isOrdered ? units[0] < units[1]
                                                         : units[0] != units[1];
      if (!isValid) {
        call.fault(ViolationKind::ApiMisuse,
                   fmt::format("the metadata of a sparse matrix has the invalid value {:#06b} for row {}",
                               metadata.bits, row));
      }
      const uint32_t bit = column % inGroup * widthOf(format);
      const uint32_t unit = (4 * group) + units[bit / unitOf(format)];
      places.push_back(((unit * unitOf(format)) + (bit % unitOf(format))) / widthOf(format));
    }
  }
  return places;
}

// A * B, row by row. Every N is a multiple of 8, and a block of that size stays in vector registers.
std::vector<double> sumsOf(const Factor& a, const Factor& b, const std::vector<uint32_t>& places) {
  constexpr uint32_t block = 8;
  const uint32_t depth = a.depth();
  std::vector<double> sums(size_t{a.rows()} * b.rows());
  for (uint32_t row = 0; row < a.rows(); ++row) {
    for (uint32_t first = 0; first < b.rows(); first += block) {
      std::array<double, block> part{};
      for (uint32_t k = 0; k < depth; ++k) {
        const double left = a.column(k)[row];
        const double* right = b.column(places.empty() ? k : places[(row * depth) + k]) + first;
#pragma GCC unroll 8
        for (uint32_t i = 0; i < block; ++i) part[i] += left * right[i];
      }
      std::ranges::copy(part, &sums[(size_t{row} * b.rows()) + first]);
    }
  }
  return sums;
}

double countDifferences(const Factor& a, const Factor& b, Cell cell) {
  double count = 0;
  for (uint32_t k = 0; k < a.depth(); ++k) count += std::fabs(a.column(k)[cell.row] - b.column(k)[cell.column]);
  return count;
}

// The sum is volatile so that the compiler keeps it between the changes of mode.
double fuseInTurn(const Factor& a, const Factor& b, Cell cell, double addend, int rounding) {
  std::fesetround(rounding);
  volatile double sum = addend;
  for (uint32_t k = 0; k < a.depth(); ++k) sum = std::fma(a.column(k)[cell.row], b.column(k)[cell.column], sum);
  std::fesetround(FE_TONEAREST);
  return sum;
}

}  // namespace

void Factor::setRun(CollectiveCall& call, Cell first, Format format, Value word, unsigned wordWidth) {
  if (word.isWhollyUndefined()) return set(first, format, word);
  const unsigned width = widthOf(format);
  for (uint32_t i = 0; i * width < wordWidth; ++i) set(first + Cell{0, i}, format, elementOf(call, word, i, width));
}

void Factor::setTerm(Cell cell, prover::Term term) {
  terms_.resize(numbers_.size());
  terms_[(size_t{cell.column} * rows_) + cell.row] = term;
}

bool Factor::hasConcreteRow() const { return std::ranges::any_of(undefined_, &Value::isConcrete); }

uint32_t lanesWithMetadata(Format format, uint32_t depth) { return depth * widthOf(format) / (8 * unitOf(format)); }

Factor gather(CollectiveCall& call, const Input& input, uint32_t rows, uint32_t depth) {
  const unsigned width = widthOf(input.format);
  const unsigned count = countInRegister(input.format);
  const uint32_t registers = input.registers();
  const bool runsAlongK = input.ofElement[count - 1].row == 0;
  Factor factor(rows, depth);
  for (uint32_t member = 0; member < input.ofMember.size(); ++member) {
    const Cell* cell = input.ofElement.data();
    for (const Value word : call.inputs(member).subspan(input.first, registers)) {
      if (runsAlongK) factor.setRun(call, input.ofMember[member] + *cell, input.format, word, count * width);
      for (unsigned i = 0; i < count && !runsAlongK; ++i)
        factor.set(input.ofMember[member] + cell[i], input.format, elementOf(call, word, i, width));
      cell += count;
    }
  }
  return factor;
}

void multiply(CollectiveCall& call, const Product& product, Factor a, const Factor& b, bool adds) {
  const Input& c = product.c;
  const Fragment& d = product.d;
  const std::vector<uint32_t> places = product.sparsity ? placesOfSparse(call, product, a) : std::vector<uint32_t>{};
  const bool isPlain = d.format != Format::F64 && !product.countsDifferences;
  std::vector<double> sums;
  if (isPlain && a.hasConcreteRow() && b.hasConcreteRow()) {
    if (!isInteger(d.format)) call.assume("each matrix instruction rounds its sums of floats only once, to nearest");
    sums = sumsOf(a, b, places);
  }
  const double sign = product.isNegated ? -1 : 1;
  std::optional<SymbolicProduct> symbolic;
  const auto resultAt = [&](Cell cell, Value addend) {
    const Value least = leastDefined(leastDefined(a.summaryOf(cell.row), b.summaryOf(cell.column)), addend);
    if (least.isTerm()) return (symbolic ? *symbolic : symbolic.emplace(call, product, a, b, places)).at(cell, addend);
    if (!least.isConcrete()) return least;
    double sum = decode(c.format, addend.bits);
    sum = isPlain                     ? sum + (sign * sums[(size_t{cell.row} * b.rows()) + cell.column])
          : product.countsDifferences ? sum + countDifferences(a, b, cell)
                                      : fuseInTurn(a, b, cell, sum, product.rounding);
    return Value::of(encode(d.format, product.saturates ? std::clamp<double>(sum, INT32_MIN, INT32_MAX) : sum));
  };

  // C and D need not have one layout, so C is put in the order of the cells.
  const unsigned width = widthOf(c.format);
  const bool isInOrder = c.format == d.format;
  std::vector<Value> addends(isInOrder ? 0 : size_t{a.rows()} * b.rows());
  const auto addendOf = [&](std::span<const Value> inputs, uint32_t i) {
    return width == 16 ? elementOf(call, inputs[c.first + (i / 2)], i % 2, width)
                       : elementOf(call, inputs[c.first + i], 0, width);
  };
  const auto indexOf = [&](Cell cell) { return (size_t{cell.row} * b.rows()) + cell.column; };
  for (uint32_t member = 0; !isInOrder && member < c.ofMember.size(); ++member) {
    for (uint32_t i = 0; i < c.ofElement.size(); ++i)
      addends[indexOf(c.ofMember[member] + c.ofElement[i])] = addendOf(call.inputs(member), i);
  }
  for (uint32_t member = 0; member < d.ofMember.size(); ++member) {
    const std::span<const Value> inputs = call.inputs(member);
    const std::span<Value> results = call.results(member);
    for (uint32_t i = 0; i < d.ofElement.size(); ++i) {
      const Cell cell = d.ofMember[member] + d.ofElement[i];
      const Value result = resultAt(cell, !adds ? Value{} : isInOrder ? addendOf(inputs, i) : addends[indexOf(cell)]);
      if (d.format != Format::F16) {
        results[i] = result;
      } else {
        results[i / 2] = i % 2 == 0 ? result : joinHalves(call, results[i / 2], result);
      }
    }
  }
}

}  // namespace turnstile::frontend::ir::ptx::matrix
