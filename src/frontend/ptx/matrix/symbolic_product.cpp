#include "frontend/ptx/matrix/symbolic_product.h"

#include "prover/prover.h"

namespace turnstile::frontend::ir::ptx::matrix {

namespace forms = prover::forms;

SymbolicProduct::SymbolicProduct(CollectiveCall& call, const Product& product, const Factor& a, const Factor& b,
                                 const std::vector<uint32_t>& places)
    : call_(&call),
      product_(&product),
      places_(&places),
      floats_(call.deferringProver()->deferredFloats()),
      depthOfA_(a.depth()),
      depthOfB_(b.depth()),
      a_(nodesOf(a, product.a.format)),
      b_(nodesOf(b, product.b.format)) {}

// To ignore the low bits of a tf32 is to round it.
forms::Format SymbolicProduct::formatOf(Format format) {
  if (format > Format::BF16) call_->unsupported("a matrix instruction on symbolic integers, or floats of 8 bits");
  return format == Format::BF16 ? forms::Format::Brain : forms::formatOf(widthOf(format));
}

std::vector<forms::NodeId> SymbolicProduct::nodesOf(const Factor& factor, Format format) {
  const forms::Format own = formatOf(format);
  std::vector<NodeId> nodes;
  for (uint32_t row = 0; row < factor.rows(); ++row) {
    for (uint32_t k = 0; k < factor.depth(); ++k) {
      const prover::Term term = factor.termAt({row, k});
      nodes.push_back(term == prover::Term{} ? floats_->graph().constant(factor.column(k)[row])
                                             : floats_->numberIn(term, own));
      if (format == Format::TF32) nodes.back() = floats_->round(nodes.back(), own, "truncation to tf32");
    }
  }
  return nodes;
}

Value SymbolicProduct::at(Cell cell, Value addend) {
  forms::Graph& graph = floats_->graph();
  const Format format = product_->c.format;
  NodeId sum = addend.isTerm() ? floats_->numberIn(addend.term(), formatOf(format))
                               : graph.constant(decode(format, addend.bits));
  for (uint32_t k = 0; k < depthOfA_; ++k) {
    const size_t index = (size_t{cell.row} * depthOfA_) + k;
    const NodeId right = b_[(size_t{cell.column} * depthOfB_) + (places_->empty() ? k : (*places_)[index])];
    sum = graph.make(product_->isNegated ? forms::Kind::Subtract : forms::Kind::Add, forms::Format::Exact, sum,
                     graph.make(forms::Kind::Multiply, forms::Format::Exact, a_[index], right));
  }
  const std::string manner = "mma " + std::to_string(product_->rounding);
  return Value::ofTerm(prover::DeferredFloats::termOf(floats_->round(sum, formatOf(product_->d.format), manner)));
}

}  // namespace turnstile::frontend::ir::ptx::matrix
