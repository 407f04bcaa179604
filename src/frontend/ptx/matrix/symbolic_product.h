// A product of which some elements are terms, as deferred floats. Its sums are exact, and are rounded once.
#pragma once

#include "frontend/ptx/matrix/product.h"
#include "prover/forms/deferred_floats.h"

namespace turnstile::frontend::ir::ptx::matrix {

class SymbolicProduct {
 public:
  // `places` are those of a sparse A's elements along K, row by row.
  SymbolicProduct(CollectiveCall& call, const Product& product, const Factor& a, const Factor& b,
                  const std::vector<uint32_t>& places);

  // Nothing in the cell's row of A or its column of B is uninitialised.
  Value at(Cell cell, Value addend);

 private:
  using NodeId = prover::forms::NodeId;

  prover::forms::Format formatOf(Format format);
  std::vector<NodeId> nodesOf(const Factor& factor, Format format);

  CollectiveCall* call_;
  const Product* product_;
  const std::vector<uint32_t>* places_;
  prover::DeferredFloats* floats_;
  uint32_t depthOfA_;
  uint32_t depthOfB_;
  std::vector<NodeId> a_;  // row by row
  std::vector<NodeId> b_;
};

}  // namespace turnstile::frontend::ir::ptx::matrix
