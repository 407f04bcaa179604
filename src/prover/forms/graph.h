// The operations on floats that an execution has made, as a graph of eight bytes a node. A product of matrices makes
// tens of millions, so making one simplifies nothing. One node is one IEEE computation on the same operands.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "prover/terms/intern_table.h"
#include "prover/terms/term.h"

namespace turnstile::prover::forms {

enum class NodeId : uint32_t {};  // none is 0

// Exact is for integers, for conditions as 0 or 1, and for the inner steps of a function that rounds only once.
enum class Format : uint8_t { Half, Brain, Single, Double, Exact };

constexpr unsigned widthOf(Format format) { return format < Format::Single ? 16 : format == Format::Single ? 32 : 64; }
constexpr Format formatOf(unsigned width) {
  return width == 16 ? Format::Half : width == 32 ? Format::Single : Format::Double;
}
double decodeNumber(Format format, uint64_t bits);

enum class Kind : uint8_t {
  Constant,
  Leaf,
  Round,  // the same real as its operand. Its detail tells one way of rounding from another.
  Exp,
  Log,
  SquareRoot,
  Apply,  // of the function that its detail numbers, to one node or to pairs that nest to the right
  Add,
  Subtract,
  Multiply,
  Divide,
  Less,
  LessEqual,
  Equal,
  Select,  // a condition and a pair
  Pair,
};

struct Node {
  static constexpr unsigned idBits = 27;

  [[nodiscard]] NodeId left() const { return NodeId{first}; }
  [[nodiscard]] NodeId right() const { return NodeId{detail}; }
  [[nodiscard]] unsigned operandCount() const { return kind <= Kind::Leaf ? 0 : kind <= Kind::Apply ? 1 : 2; }
  [[nodiscard]] bool isArithmetic() const { return kind >= Kind::Add && kind <= Kind::Divide; }

  uint32_t first : idBits;
  Kind kind : 4;
  uint32_t isUsed : 1;
  uint32_t detail : idBits;
  Format format : 3;
  uint32_t isShared : 1;  // it is the operand of several nodes
};

// Some bits of a term, read as a number about which nothing more is known.
struct Leaf {
  Term term{};
  uint8_t lowestBit = 0;
  Signedness signedness = Signedness::Unsigned;  // of an integer
};

// A pure function, of which a proof knows only that it is one.
struct Function {
  std::string name;
  std::function<double(std::span<const double>)> approximate;  // may be empty
};

class Graph {
 public:
  // These throw std::bad_alloc when the ids run out.
  NodeId make(Kind kind, Format format, NodeId left, NodeId right = {});
  NodeId make(Kind kind, Format format, NodeId operand, uint32_t detail) {
    return make(kind, format, operand, NodeId{detail});
  }
  NodeId constant(Format format, uint64_t bits);  // those of a double, if it is exact
  NodeId constant(double number);
  NodeId leaf(Format format, Leaf leaf);  // a new one at each call
  NodeId select(Format format, NodeId condition, NodeId whenTrue, NodeId whenFalse);
  NodeId apply(Format format, Function function, std::span<const NodeId> arguments);
  uint32_t numberOf(Function function);  // from 1, by its name

  Node operator[](NodeId id) const {
    if (!isLeaf(id)) return at(id);
    const uint32_t rest = static_cast<uint32_t>(id) - firstLeaf;
    Node leaf{};
    leaf.first = rest % (1U << leafBits);
    leaf.kind = Kind::Leaf;
    leaf.format = static_cast<Format>(rest >> leafBits);
    return leaf;
  }
  static bool isLeaf(NodeId id) { return static_cast<uint32_t>(id) >= firstLeaf; }
  void prefetch(uint32_t guess) const {
    if (guess < size_) __builtin_prefetch(&at(NodeId{guess}));
  }
  [[nodiscard]] uint32_t size() const { return size_; }
  void markAsShared(NodeId id) {
    if (!isLeaf(id)) at(id).isShared = 1;
  }
  [[nodiscard]] double constantOf(Node node) const { return constants_[node.first]; }
  [[nodiscard]] const Leaf& leafOf(Node node) const { return leaves_[node.first]; }
  [[nodiscard]] const Function& function(uint32_t number) const { return functions_[number - 1]; }
  [[nodiscard]] std::vector<NodeId> argumentsOf(Node application) const;

 private:
  static constexpr unsigned chunkBits = 18;
  // A leaf's id says all that its node would. Leaves are used in any order, and fetching them would miss the cache.
  static constexpr unsigned leafBits = 23;
  static constexpr uint32_t firstLeaf = (1U << Node::idBits) - ((static_cast<uint32_t>(Format::Exact) + 1) << leafBits);
  // One huge page.
  struct alignas(sizeof(Node) << chunkBits) Chunk : std::array<Node, size_t{1} << chunkBits> {};

  [[nodiscard]] Node& at(NodeId id) const {
    const auto index = static_cast<uint32_t>(id);
    return (*chunks_[index >> chunkBits])[index % (1U << chunkBits)];
  }
  NodeId append(Kind kind, Format format, uint32_t first, uint32_t detail);

  std::vector<std::unique_ptr<Chunk>> chunks_;
  uint32_t size_ = 1;
  InternTable<uint64_t> known_;  // the first nodes, so that the states of a small search can match
  std::vector<NodeId> knownIds_{NodeId{}};
  std::map<std::pair<Format, uint64_t>, NodeId> constantIds_;
  std::vector<double> constants_;
  std::vector<Leaf> leaves_;
  std::map<std::string, uint32_t> functionNumbers_;
  std::vector<Function> functions_;
};

}  // namespace turnstile::prover::forms
