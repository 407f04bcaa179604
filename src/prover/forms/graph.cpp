#include "prover/forms/graph.h"

#include <sys/mman.h>

#include <bit>
#include <new>

#include "prover/forms/tuning.h"
#include "prover/terms/floats.h"

namespace turnstile::prover::forms {

double decodeNumber(Format format, uint64_t bits) {
  return format == Format::Brain ? decodeFloat(bits << 16U, 32) : decodeFloat(bits, widthOf(format));
}

NodeId Graph::append(Kind kind, Format format, uint32_t first, uint32_t detail) {
  constexpr uint32_t idMask = (1U << Node::idBits) - 1;
  if (size_ == firstLeaf) throw std::bad_alloc();
  if (size_ >> chunkBits == chunks_.size()) [[unlikely]] {
    chunks_.push_back(std::make_unique_for_overwrite<Chunk>());
    // A sum is walked with long strides, each of which would miss the TLB.
    if (chunks_.size() > 1) madvise(chunks_.back().get(), sizeof(Chunk), MADV_HUGEPAGE);
  }
  const NodeId id{size_++};
  const Node node{first & idMask, kind, 0, detail & idMask, format, 0};
  at(id) = node;
  const auto use = [&](NodeId operand) {
    if (isLeaf(operand)) return;
    Node& used = at(operand);
    used.isShared |= used.isUsed;
    used.isUsed = 1;
  };
  if (node.operandCount() > 0) use(node.left());
  if (node.operandCount() > 1) use(node.right());
  return id;
}

NodeId Graph::make(Kind kind, Format format, NodeId left, NodeId right) {
  if ((kind == Kind::Add || kind == Kind::Multiply) && left > right) std::swap(left, right);
  const auto first = static_cast<uint32_t>(left);
  const auto detail = static_cast<uint32_t>(right);
  if (knownIds_.size() > tuning::maxSharedNodes) {
    // An input is converted again at each use, but in few ways.
    NodeId source = left;
    while (kind == Kind::Round && !isLeaf(source) && at(source).kind == Kind::Round) source = at(source).left();
    if (kind != Kind::Round || !isLeaf(source)) return append(kind, format, first, detail);
  }
  const uint64_t head = (static_cast<uint64_t>(kind) << 3U) | static_cast<uint64_t>(format);
  const uint32_t index = known_.intern((((head << Node::idBits) | first) << Node::idBits) | detail);
  if (index == knownIds_.size()) knownIds_.push_back(append(kind, format, first, detail));
  return knownIds_[index];
}

NodeId Graph::constant(Format format, uint64_t bits) {
  NodeId& id = constantIds_[{format, bits}];
  if (id == NodeId{}) {
    id = append(Kind::Constant, format, static_cast<uint32_t>(constants_.size()), 0);
    constants_.push_back(decodeNumber(format, bits));
  }
  return id;
}

NodeId Graph::constant(double number) { return constant(Format::Exact, std::bit_cast<uint64_t>(number)); }

NodeId Graph::leaf(Format format, Leaf leaf) {
  const auto index = static_cast<uint32_t>(leaves_.size());
  if (index == 1U << leafBits) throw std::bad_alloc();
  leaves_.push_back(leaf);
  return NodeId{firstLeaf + (static_cast<uint32_t>(format) << leafBits) + index};
}

NodeId Graph::select(Format format, NodeId condition, NodeId whenTrue, NodeId whenFalse) {
  if (whenTrue == whenFalse) return whenTrue;
  return make(Kind::Select, format, condition, make(Kind::Pair, format, whenTrue, whenFalse));
}

NodeId Graph::apply(Format format, Function function, std::span<const NodeId> arguments) {
  NodeId list = arguments.back();
  for (size_t i = arguments.size() - 1; i-- > 0;) list = make(Kind::Pair, Format::Exact, arguments[i], list);
  return make(Kind::Apply, format, list, numberOf(std::move(function)));
}

uint32_t Graph::numberOf(Function function) {
  const auto [entry, isNew] = functionNumbers_.try_emplace(function.name, functions_.size() + 1);
  if (isNew) functions_.push_back(std::move(function));
  return entry->second;
}

std::vector<NodeId> Graph::argumentsOf(Node application) const {
  std::vector<NodeId> arguments;
  NodeId rest = application.left();
  for (; (*this)[rest].kind == Kind::Pair; rest = at(rest).right()) arguments.push_back(at(rest).left());
  arguments.push_back(rest);
  return arguments;
}

}  // namespace turnstile::prover::forms
