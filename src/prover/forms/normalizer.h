// Reads the nodes of a graph as formulas over the reals, and gives their polynomials. Rounding is the identity, a
// condition is 0 or 1, and the two infinities are constants that sums, exp and comparisons absorb.
//
// A node's polynomial equals its value at each input within its domain. Only a node that is used twice, or by a
// function, gets one of its own. The arithmetic below it is walked from the top, with the factor that has been gathered
// on the way. So a sum of n products takes n steps, even if it is rescaled after each of them, as in an online softmax.
#pragma once

#include "prover/forms/algebra.h"
#include "prover/forms/domains.h"
#include "prover/forms/graph.h"

namespace turnstile::prover::forms {

// Methods may throw an Obstacle.
class Normalizer {
 public:
  struct Difference {
    Summands summands;  // multiplied out
    std::array<int, 2> infinities{};
    std::array<std::vector<Condition>, 2> conditions;
  };

  Normalizer(Graph& graph, Depth depth) : graph_(&graph), algebra_(depth) {}

  Difference subtract(NodeId one, NodeId other);
  Algebra& algebra() { return algebra_; }

 private:
  struct Meaning {
    Polynomial polynomial{};
    Domain domain{};
    int infinity = 0;  // its sign, if it is infinite
    std::optional<Summand> factor;
  };
  // What a walk has met besides its summands.
  struct Walk {
    Collector* collector = nullptr;
    std::vector<Domain> domains;
    int infinity = 0;
  };
  struct Step {
    NodeId node{};
    Summand scale;
  };

  // normalizer.cpp
  NodeId behindRounding(NodeId id) { return (*graph_)[id].kind == Kind::Round ? operandOfRounding(id) : id; }
  NodeId operandOfRounding(NodeId id);
  [[nodiscard]] bool isWalked(NodeId id) const;
  Meaning* find(NodeId id);
  void defineMissing();
  Summand leafOf(NodeId id, Node node);
  Summand factorOf(Meaning& meaning);
  void add(Collector& collector, Meaning& meaning, const Summand& scale);
  void walk(NodeId root, const Summand& scale, Walk& found);
  void addOperand(const Step& step, Walk& found);
  void multiply(Node node, Summand scale, Walk& found);
  void divide(Node node, Summand scale, Walk& found);
  std::optional<Summand> finiteFactor(NodeId id, Walk& found);
  void addInfinity(Signs signs, Walk& found);

  // meanings.cpp. These give nothing if an operand is missing.
  std::optional<Meaning> define(NodeId id);
  Meaning defineConstant(double number);
  std::optional<Meaning> defineElementary(Node node);
  std::optional<Meaning> defineApplication(Node node);
  std::optional<Meaning> defineComparison(Node node);
  std::optional<Meaning> defineChoice(Node node);
  Summands differenceOf(Meaning& one, Meaning& other);
  Polynomial complementOf(Polynomial condition);
  std::optional<Polynomial> asExtreme(Polynomial condition, Meaning& whenTrue, Meaning& whenFalse);
  std::optional<Polynomial> asRescaling(NodeId condition, Meaning& whenTrue, Meaning& whenFalse);
  bool agreeWhereEqual(NodeId condition, Meaning& whenTrue, Meaning& whenFalse);
  bool isBelowEveryFloat(NodeId bound, NodeId number);

  Graph* graph_;
  Algebra algebra_;
  Domains domains_{algebra_};
  std::unordered_map<NodeId, Meaning> meanings_;
  std::vector<NodeId> missing_;  // whose meanings have been asked for in vain
  std::vector<Step> steps_;
  std::array<uint32_t, 32> latestSums_{};
  size_t sumsWalked_ = 0;
};

}  // namespace turnstile::prover::forms
