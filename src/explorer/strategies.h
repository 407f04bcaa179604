// The strategies of a check, and the order in which they take turns.
//
// Splitting at each branch on arbitrary data costs 2^threads paths, so cheaper treatments of the data go first, as a
// sequential portfolio. One that over-approximates may only verify, and one that picks values may only refute, so the
// order decides how soon the verdict comes but not what it is. Budgets are counted, in the manner of CaDiCaL's ticks,
// and grow from turn to turn: a check is repeatable, and a small search waits only for small turns of the others.
#pragma once

#include <map>
#include <span>
#include <string_view>

#include "explorer/workspace.h"

namespace turnstile::explorer {

struct Strategy {
  enum class Method : uint8_t {
    Search,           // one search under the settings
    Samples,          // one for each pattern of data
    RandomSequences,  // one for each of many sequences of random numbers
    Proof,            // of src/proof
    Suggestion,       // one on the inputs that a failed proof by normal form has left
  };

  std::string_view name;  // in reports
  Method method = Method::Search;
  model::Settings settings;
};

// What the turns so far have shown.
struct Knowledge {
  struct Progress {
    uint64_t ticks = 0;
    uint64_t steps = 0;
    size_t samples = 0;
    bool hasEnded = false;  // more effort would not help
  };

  [[nodiscard]] bool hasEnded(const Strategy& strategy) const {
    return progress.contains(&strategy) && progress.at(&strategy).hasEnded;
  }

  const model::Rules& rules;
  const Options& options;
  Caveats caveats;
  std::map<const Strategy*, Progress> progress;
  std::string obstacle;  // to a proof that merges branches
  bool mayHaveFloats = false;
  bool normalFormWasCutShort = false;  // by its turn's effort
};

// A row of a table. It is skipped if its strategy has ended.
struct Turn {
  enum class Settles : uint8_t {
    Safety,
    Faults,
    Either,    // if the search finishes and its verdict needs no further support
    Anything,  // `unknown` too, after which no other turn could help
  };
  // What becomes of the work when the effort is spent.
  enum class Then : uint8_t {
    Drop,
    Pause,  // the strategy's next turn goes on from there, and its effort includes this one's
  };

  const Strategy* strategy = nullptr;
  bool (*applies)(const Knowledge&) = nullptr;
  Settles settles = Settles::Anything;
  Effort effort;
  Then then = Then::Drop;
};

std::span<const Turn> turnsForAVerdict();
// A sample may pass over a smaller launch that fails on other data. The proof takes the launches in order.
std::span<const Turn> turnsForASmallerLaunch();
// Reals, or a few sequences of random numbers, are enough for the assertions. Every other check must hold for floats,
// and for all numbers. `steps` are those that the assertions took.
std::vector<Turn> turnsForSafety(uint64_t steps);

// For a run on inputs that were chosen with care.
inline constexpr Effort witnessEffort{tuning::maxTicksOfAWitness, tuning::maxStepsOfAWitness,
                                      tuning::maxStatesOfASample};

// Plain values come first, since they make the clearest reports.
const std::vector<model::Sample>& samples();

}  // namespace turnstile::explorer
