// Runs the searches of one check, and adds up what they spend and learn.
#pragma once

#include <functional>
#include <optional>

#include "explorer/check.h"
#include "explorer/strategies.h"
#include "proof/proof.h"
#include "prover/forms/deferred_floats.h"

namespace turnstile::explorer {

// What a search or a proof has come to.
struct Outcome {
  Result result;
  model::Settings settings;
  Caveats caveats;
  std::string stoppedBy;
  uint64_t ticks = 0;
  bool isOutOfEffort = false;
  std::optional<prover::forms::Equality::Failure> unequal;

  [[nodiscard]] bool is(Verdict verdict) const { return result.verdict == verdict; }
};

model::Settings withSample(model::Sample sample, model::Settings settings = {.data = model::Data::Sampled});
model::Sample sampleOf(proof::Inputs inputs);
proof::Inputs inputsOf(const Violation& violation);  // those that have one value
// `ends` are in bytes, by the index of a global.
std::vector<BufferNeed> needsOf(const model::Program& program, const std::vector<uint64_t>& ends);
// For a violation that is not known to be real.
std::string describe(const Violation& violation, std::string_view condition);

struct Searcher {
  Outcome search(model::Settings settings, Effort effort, Ranks* ranks = nullptr,
                 std::function<std::optional<Effort>()> extend = {});
  void count(const Statistics& stats, const Budget& used);
  [[nodiscard]] Outcome stopped(const std::string& reason) const;
  // A proof under assumptions means nothing until some execution has met them. It says nothing of goals either.
  bool isSatisfiable(const std::vector<model::Sample>& examples);

  const model::Program& program;
  const Options& options;
  Artifacts* artifacts;
  const OnPoll& poll;
  Budget budget{options};
  Knowledge known{program.rules, options};
  Statistics spent;
  std::string limit;          // of the user's, once one is reached
  bool fuses = false;         // in all further searches
  bool approximates = false;  // likewise
  bool isSettled = false;     // by another strategy, so a search that was paused only unwinds
};

}  // namespace turnstile::explorer
