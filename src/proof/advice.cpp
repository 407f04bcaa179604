#include "proof/advice.h"

#include <fmt/format.h>

#include <bit>
#include <numeric>

#include "proof/tuning.h"

namespace turnstile::proof {
namespace {

class Adviser {
 public:
  Adviser(Formulas& formulas, Oracle& oracle, const Executor& run, std::vector<Term> failures)
      : formulas_(formulas), oracle_(oracle), run_(run), failures_(std::move(failures)) {
    for (const Term failure : failures_) {
      for (const Term variable : oracle.completed(failure).variables) {
        if (mayBeNarrowed(variable)) inputs_.insert(variable);
      }
    }
  }

  std::vector<Narrowing> advise() {
    uint64_t bound = smallInput;
    if (inputs_.empty() || !isEnough(bound)) bound = tuning::narrowestAdvice;
    if (inputs_.empty() || (bound != smallInput && !isEnough(bound))) return {};
    lastTick_ = oracle_.ticks() + tuning::ticksForAdvice;
    for (const Term input : std::set(inputs_)) {
      inputs_.erase(input);
      if (inputs_.empty() || !hasTicks() || !isEnough(bound)) inputs_.insert(input);
    }
    uint64_t tooHigh = 0;
    for (const Term input : inputs_) tooHigh = std::max(tooHigh, highestOf(input) + 1);
    // The number of bits comes first, since that is most of the answer.
    while (tooHigh > bound + 1 && hasTicks()) {
      const auto bits = (std::bit_width(bound) + std::bit_width(tooHigh - 1)) / 2;
      const uint64_t power = uint64_t{1} << std::min<int>(bits, 63);
      const uint64_t tried = bound < power && power < tooHigh ? power : std::midpoint(bound, tooHigh);
      (isEnough(tried) ? bound : tooHigh) = tried;
    }
    return narrowings(bound);
  }

 private:
  [[nodiscard]] bool hasTicks() const { return oracle_.ticks() < lastTick_; }
  [[nodiscard]] const std::string& nameOf(Term input) const { return formulas_.table().nameOf(input); }
  static bool isOfGrid(const std::string& name) { return name.starts_with("grid."); }

  // Within the argument's type, which the term does not know.
  uint64_t highestOf(Term term) {
    uint64_t highest = std::min<uint64_t>(formulas_.highestOf(term), INT64_MAX);
    for (const model::OpenInput& open : run_.program().openInputs) {
      if (run_.inputs().contains(term) && open.name == nameOf(term))
        highest = std::min<uint64_t>(highest, open.highest);
    }
    return highest;
  }

  uint64_t lowestOf(Term input) {
    return static_cast<uint64_t>(std::max<prover::Wide>(formulas_.rangeOf(input, Signedness::Signed).low, 0));
  }

  bool mayBeNarrowed(Term variable) {
    const auto type = run_.inputs().find(variable);
    return type != run_.inputs().end() && type->second.kind == model::Type::Kind::Bits &&
           std::ranges::count(run_.program().inputs, nameOf(variable), &InputValue::name) != 0 &&
           !nameOf(variable).starts_with("block.") && highestOf(variable) > smallInput &&
           lowestOf(variable) < tuning::narrowestAdvice;
  }

  bool isEnough(uint64_t bound) {
    Term areWithin = formulas_.truth(true);
    for (const Term input : inputs_) areWithin = formulas_.both(areWithin, formulas_.atMost(input, bound));
    // The one that failed last is the likeliest to fail again.
    const auto failing = std::ranges::find_if(failures_, [&](Term failure) {
      return oracle_.solve(oracle_.completed(formulas_.both(failure, areWithin)), {}, Oracle::fewRounds)
                 .isSatisfiable != Answer::No;
    });
    if (failing != failures_.end()) std::iter_swap(failures_.begin(), failing);
    // Ranges that the preconditions rule out would prove nothing.
    return failing == failures_.end() && oracle_.isPossible(areWithin) == Answer::Yes;
  }

  std::string rangeOf(Term term, uint64_t bound) {
    const uint64_t high = std::min(highestOf(term), bound);
    return lowestOf(term) == high ? fmt::to_string(high) : fmt::format("{}..{}", lowestOf(term), high);
  }

  std::vector<Narrowing> narrowings(uint64_t bound) {
    std::vector<Narrowing> all;
    std::set<std::string> axes;
    for (const Term input : inputs_) {
      const std::string& name = nameOf(input);
      const char* quote = name.find_first_of("[(<# ") == std::string::npos ? "" : "'";
      if (isOfGrid(name)) {
        axes.insert(name);
      } else {
        all.push_back({name, fmt::format("--arg {0}{1}={2}{0}", quote, name, rangeOf(input, bound))});
      }
    }
    if (axes.empty()) return all;
    std::vector<std::string> extents;
    for (const Term blocks : run_.log().coordinates.shape.grid) {
      const bool isNarrowed = axes.contains(fmt::format("grid.{}", "xyz"[extents.size()]));
      extents.push_back(rangeOf(blocks, isNarrowed ? bound : UINT64_MAX));
    }
    while (extents.back() == "1" && extents.size() > 1) extents.pop_back();
    all.push_back({"", fmt::format("--grid {}", fmt::join(extents, ","))});
    return all;
  }

  Formulas& formulas_;
  Oracle& oracle_;
  const Executor& run_;
  std::vector<Term> failures_;
  std::set<Term> inputs_;
  uint64_t lastTick_ = 0;
};

}  // namespace

std::vector<Narrowing> widestRanges(Formulas& formulas, Oracle& oracle, const Executor& run,
                                    std::vector<Term> failures) {
  return Adviser(formulas, oracle, run, std::move(failures)).advise();
}

}  // namespace turnstile::proof
