#include "prover/forms/real_functions.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace turnstile::prover::forms {
namespace {

constexpr double highestPowerExpanded = 16;

// A node with the usual notation.
struct Real {
  Graph* graph;
  NodeId id;

  [[nodiscard]] Real number(double value) const { return {graph, graph->constant(value)}; }
  [[nodiscard]] Real then(Kind kind, NodeId other = {}) const {
    return {graph, graph->make(kind, Format::Exact, id, other)};
  }
  Real operator+(Real other) const { return then(Kind::Add, other.id); }
  Real operator-(Real other) const { return then(Kind::Subtract, other.id); }
  Real operator*(Real other) const { return then(Kind::Multiply, other.id); }
  Real operator/(Real other) const { return then(Kind::Divide, other.id); }
  Real operator-() const { return number(0) - *this; }
};

Real exp(Real x) { return x.then(Kind::Exp); }
Real log(Real x) { return x.then(Kind::Log); }
Real sqrt(Real x) { return x.then(Kind::SquareRoot); }

using Result = std::optional<Real>;

Result power(Real x, Real y, Real /*z*/) {
  const Graph& graph = *x.graph;
  if (const Node base = graph[x.id]; base.kind == Kind::Constant) {
    const double number = graph.constantOf(base);
    return number > 0 && std::isfinite(number) ? Result(exp(y * log(x))) : std::nullopt;
  }
  if (graph[y.id].kind != Kind::Constant) return std::nullopt;
  const double exponent = graph.constantOf(graph[y.id]);
  const double count = std::fabs(exponent);
  if (count != 0.5 && !(count >= 1 && count <= highestPowerExpanded && count == std::floor(count))) return std::nullopt;
  Real result = count == 0.5 ? sqrt(x) : x;
  for (int i = 1; i < static_cast<int>(count); ++i) result = result * x;
  return exponent < 0 ? x.number(1) / result : result;
}

struct Expansion {
  std::string_view name;
  size_t arity;
  Result (*expand)(Real x, Real y, Real z);
};

constexpr auto expansions = std::to_array<Expansion>({
    {"add", 2, [](Real x, Real y, Real) -> Result { return x + y; }},
    {"cosh", 1, [](Real x, Real, Real) -> Result { return (exp(x) + exp(-x)) / x.number(2); }},
    {"div", 2, [](Real x, Real y, Real) -> Result { return x / y; }},
    {"exp", 1, [](Real x, Real, Real) -> Result { return exp(x); }},
    {"exp10", 1, [](Real x, Real, Real) -> Result { return exp(x * log(x.number(10))); }},
    {"exp2", 1, [](Real x, Real, Real) -> Result { return exp(x * log(x.number(2))); }},
    {"expm1", 1, [](Real x, Real, Real) -> Result { return exp(x) - x.number(1); }},
    {"fma", 3, [](Real x, Real y, Real z) -> Result { return (x * y) + z; }},
    {"hypot", 2, [](Real x, Real y, Real) -> Result { return sqrt((x * x) + (y * y)); }},
    {"log", 1, [](Real x, Real, Real) -> Result { return log(x); }},
    {"log10", 1, [](Real x, Real, Real) -> Result { return log(x) / log(x.number(10)); }},
    {"log1p", 1, [](Real x, Real, Real) -> Result { return log(x + x.number(1)); }},
    {"log2", 1, [](Real x, Real, Real) -> Result { return log(x) / log(x.number(2)); }},
    {"mul", 2, [](Real x, Real y, Real) -> Result { return x * y; }},
    {"pow", 2, power},
    {"powi", 2, power},
    {"rcp", 1, [](Real x, Real, Real) -> Result { return x.number(1) / x; }},
    {"rsqrt", 1, [](Real x, Real, Real) -> Result { return x.number(1) / sqrt(x); }},
    {"sinh", 1, [](Real x, Real, Real) -> Result { return (exp(x) - exp(-x)) / x.number(2); }},
    {"sqrt", 1, [](Real x, Real, Real) -> Result { return sqrt(x); }},
    {"sub", 2, [](Real x, Real y, Real) -> Result { return x - y; }},
    {"tanh", 1, [](Real x, Real, Real) -> Result { return x.number(1) - (x.number(2) / (exp(x + x) + x.number(1))); }},
});

}  // namespace

std::optional<NodeId> expandFunction(Graph& graph, std::string_view name, std::span<const NodeId> arguments) {
  const auto* found = std::ranges::find(expansions, name, &Expansion::name);
  if (found == expansions.end() || found->arity != arguments.size()) return std::nullopt;
  const auto argument = [&](size_t index) { return Real{&graph, arguments[std::min(index, arguments.size() - 1)]}; };
  const Result result = found->expand(argument(0), argument(1), argument(2));
  return result ? std::optional(result->id) : std::nullopt;
}

}  // namespace turnstile::prover::forms
