#include "prover/forms/witness.h"

#include <algorithm>
#include <cmath>
#include <random>
#include <unordered_map>

#include "prover/forms/tuning.h"
#include "prover/terms/floats.h"

namespace turnstile::prover::forms {
namespace {

using Numbers = std::vector<double>;

class WitnessSearch {
 public:
  WitnessSearch(const Graph& graph, const TermTable& terms, const WitnessRequest& request)
      : graph_(graph), terms_(terms), request_(request) {}

  std::optional<Inputs> run() {
    if (!gather()) return std::nullopt;
    Numbers best;
    double widest = 0;
    for (unsigned trial = 0; trial < tuning::trialsOfAWitness && widest < tuning::clearDifference; ++trial) {
      Numbers numbers = draw(trial);
      if (const double gap = gapOn(numbers); gap > widest) std::tie(widest, best) = std::pair(gap, std::move(numbers));
    }
    if (widest < tuning::leastDifference) return std::nullopt;
    shrink(best, widest);
    return inputsOf(best);
  }

 private:
  struct Operation {
    Node node;
    std::array<uint32_t, 2> operands{};  // their places
  };

  // Lists the nodes that the two depend on, operands first. False if one of them cannot be evaluated.
  bool gather() {
    std::vector<NodeId> ids(request_.nodes.begin(), request_.nodes.end());
    for (const NodeId root : ids) places_.emplace(root, 0);
    for (size_t next = 0; next < ids.size(); ++next) {
      const Node node = graph_[ids[next]];
      if (node.operandCount() > 0 && places_.emplace(node.left(), 0).second) ids.push_back(node.left());
      if (node.operandCount() > 1 && places_.emplace(node.right(), 0).second) ids.push_back(node.right());
    }
    std::ranges::sort(ids, {}, [](NodeId id) { return std::pair(!Graph::isLeaf(id), id); });
    for (const NodeId id : ids) {
      const Node node = graph_[id];
      if (node.kind == Kind::Apply && !graph_.function(node.detail).approximate) return false;
      if (node.kind == Kind::Leaf && !noteInput(node)) return false;
      places_[id] = static_cast<uint32_t>(operations_.size());
      operations_.push_back(
          {node,
           {node.operandCount() > 0 ? places_[node.left()] : 0, node.operandCount() > 1 ? places_[node.right()] : 0}});
      values_.push_back(node.kind == Kind::Constant ? graph_.constantOf(node) : fixedValue_);
    }
    return true;
  }

  bool noteInput(Node node) {
    const Term term = graph_.leafOf(node).term;
    if (terms_[term].form != Form::Variable || terms_.nameOf(term).starts_with('~')) return false;
    if (node.format != Format::Exact && widthOf(node.format) != terms_.sortOf(term).width) return false;
    if (node.format == Format::Exact && terms_.isFloat(term)) return false;
    const auto fixed = request_.fixed.find(terms_.nameOf(term));
    if (fixed == request_.fixed.end()) inputs_.push_back(static_cast<uint32_t>(operations_.size()));
    if (fixed != request_.fixed.end()) fixedValue_ = std::strtod(fixed->second.c_str(), nullptr);
    return true;
  }

  // Every format holds these numbers exactly. Sparse and small ones keep an exponential from overflowing.
  Numbers draw(unsigned trial) {
    constexpr std::array sameEverywhere = {1.0, 0.0, -1.0};
    constexpr std::array units = {1.0, 0.25, 0.0625, 4.0};
    Numbers numbers;
    for (const uint32_t place : inputs_) {
      double number = static_cast<double>(random_() % 7) - 3;
      if (trial % 3 == 2) number = std::fabs(number) + 1;
      number = trial < sameEverywhere.size() ? sameEverywhere.at(trial) : number * units.at(trial % units.size());
      const Node node = operations_[place].node;
      if (node.format == Format::Exact) number = std::ceil(std::fabs(number));
      numbers.push_back(terms_.sortOf(graph_.leafOf(node).term) == boolSort ? std::fmod(number, 2) : number);
    }
    return numbers;
  }

  // Sets as many inputs to zero as it can, in runs of falling length, while the difference stays as clear.
  void shrink(Numbers& numbers, double gap) {
    for (size_t length = numbers.size(); length > 0; length /= 2) {
      for (size_t first = 0; first < numbers.size() && steps_ < tuning::maxStepsOfShrinking; first += length) {
        const std::span run = std::span(numbers).subspan(first, std::min(length, numbers.size() - first));
        if (std::ranges::count(run, 0.0) == std::ssize(run)) continue;
        const Numbers saved(run.begin(), run.end());
        std::ranges::fill(run, 0);
        const double now = gapOn(numbers);
        now >= std::min(gap, tuning::clearDifference) ? void(gap = now) : void(std::ranges::copy(saved, run.begin()));
      }
    }
  }

  double gapOn(const Numbers& numbers) {
    steps_ += operations_.size();
    for (size_t i = 0; i < inputs_.size(); ++i) values_[inputs_[i]] = numbers[i];
    for (size_t place = 0; place < operations_.size(); ++place) {
      if (operations_[place].node.operandCount() != 0) values_[place] = evaluate(operations_[place]);
    }
    const double one = values_[places_[request_.nodes[0]]];
    const double other = values_[places_[request_.nodes[1]]];
    if (!std::isfinite(one) || !std::isfinite(other))
      return request_.countsUndefined && std::isfinite(one) != std::isfinite(other) ? 1 : 0;
    return std::fabs(one - other) / (1 + std::fabs(one) + std::fabs(other));
  }

  double evaluate(const Operation& operation) {
    const double x = values_[operation.operands[0]];
    const double y = values_[operation.operands[1]];
    switch (operation.node.kind) {
      case Kind::Exp: return std::exp(x);
      case Kind::Log: return std::log(x);
      case Kind::SquareRoot: return std::sqrt(x);
      case Kind::Add: return x + y;
      case Kind::Subtract: return x - y;
      case Kind::Multiply: return x * y;
      case Kind::Divide: return x / y;
      case Kind::Less: return x < y ? 1 : 0;
      case Kind::LessEqual: return x <= y ? 1 : 0;
      case Kind::Equal: return x == y ? 1 : 0;
      case Kind::Select: return values_[operations_[operation.operands[1]].operands.at(x != 0 ? 0 : 1)];
      case Kind::Apply: {
        Numbers arguments;
        for (const NodeId id : graph_.argumentsOf(operation.node)) arguments.push_back(values_[places_[id]]);
        return graph_.function(operation.node.detail).approximate(arguments);
      }
      default: return x;
    }
  }

  // A variable of bits gets the encoding of its number.
  Inputs inputsOf(const Numbers& numbers) {
    Inputs inputs = request_.fixed;
    for (size_t i = 0; i < inputs_.size(); ++i) {
      if (numbers[i] == 0) continue;
      const Node node = operations_[inputs_[i]].node;
      const Term variable = graph_.leafOf(node).term;
      std::string& text = inputs[terms_.nameOf(variable)];
      if (terms_.isFloat(variable) || node.format == Format::Exact) {
        text = std::to_string(numbers[i]);
        text.erase(text.find_last_not_of('0') + 1);
        if (text.ends_with('.')) text.pop_back();
      } else {
        text = std::to_string(node.format == Format::Brain ? encodeFloat(numbers[i], 32) >> 16U
                                                           : encodeFloat(numbers[i], widthOf(node.format)));
      }
    }
    return inputs;
  }

  const Graph& graph_;
  const TermTable& terms_;
  const WitnessRequest& request_;
  std::unordered_map<NodeId, uint32_t> places_;
  std::vector<Operation> operations_;
  Numbers values_;
  std::vector<uint32_t> inputs_;  // the places of those that are not fixed
  double fixedValue_ = 0;         // of the latest input that is
  std::minstd_rand random_;       // NOLINT(bugprone-random-generator-seed): a check must be repeatable
  uint64_t steps_ = 0;
};

}  // namespace

std::optional<Inputs> seekWitness(const Graph& graph, const TermTable& terms, const WitnessRequest& request) {
  return WitnessSearch(graph, terms, request).run();
}

}  // namespace turnstile::prover::forms
