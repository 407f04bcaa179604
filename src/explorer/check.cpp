// Gives the strategies of strategies.cpp their turns, and supports a verdict where its strategy was not exact.
#include "explorer/check.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <optional>
#include <set>
#include <utility>

#include "explorer/attempt.h"
#include "explorer/counterexample/graph_recorder.h"
#include "explorer/counterexample/open_arguments.h"
#include "explorer/result_builder.h"
#include "explorer/strategies.h"
#include "model/machine/loop_skip.h"
#include "model/state/high_water_marks.h"
#include "proof/proof.h"
#include "prover/forms/deferred_floats.h"
#include "system/memory_use.h"

namespace turnstile::explorer {
namespace {

using model::Data;
using model::Sample;
using model::Settings;
using Method = Strategy::Method;
using Settles = Turn::Settles;

// What a search or a proof has come to.
struct Outcome {
  Result result;
  Settings settings;
  Caveats caveats;
  std::string stoppedBy;
  uint64_t ticks = 0;
  bool isOutOfEffort = false;
  std::optional<prover::forms::Equality::Failure> unequal;

  [[nodiscard]] bool is(Verdict verdict) const { return result.verdict == verdict; }
};

Settings withSample(Sample sample, Settings settings = {.data = Data::Sampled}) {
  if (const auto choice = sample.given.extract(model::fusingInput)) settings.fuses = choice.mapped() != "0";
  settings.sample = std::move(sample);
  return settings;
}

Sample sampleOf(proof::Inputs inputs) {
  inputs.emplace("", "0");  // it stands for "all the rest is zero"
  return {.given = std::move(inputs)};
}

// Those that have one value.
proof::Inputs inputsOf(const Violation& violation) {
  proof::Inputs inputs;
  for (const auto& [name, value] : violation.inputs) {
    char* end = nullptr;
    std::strtod(value.c_str(), &end);
    const bool isNumber = (*end == '\0' || *end == '/') && value.find("..") == std::string::npos;
    if (isNumber && !name.starts_with(model::approximationMark)) inputs[name] = value;
  }
  return inputs;
}

// `ends` are in bytes, by the index of a global. The kernels of one file may each have a buffer of one name.
std::vector<BufferNeed> needsOf(const model::Program& program, const std::vector<uint64_t>& ends) {
  std::vector<BufferNeed> needs;
  for (size_t index = 0; index < ends.size() && !program.rules.comparesOutputs; ++index) {
    const model::Variable& buffer = program.variables[raw(program.globals[index].variable)];
    if (!buffer.hasNoEnd() || !buffer.innerExtents.empty()) continue;  // no count gives the size of an image
    const bool isBounded = ends[index] != model::HighWaterMarks::unbounded;
    const uint64_t elements = (ends[index] + buffer.elementBytes - 1) / buffer.elementBytes;
    addNeed(needs, {buffer.name, isBounded ? std::optional(elements) : std::nullopt});
  }
  return needs;
}

std::string describe(const Violation& violation, std::string_view condition) {
  return fmt::format("{}: {}, {}", lineOf(violation.locations.front().position), condition, violation.message);
}

std::string sentenceOf(const std::vector<proof::Narrowing>& advice) {
  std::string text = ", but only with large or negative inputs; try";
  for (const proof::Narrowing& narrowing : advice) text += " " + narrowing.flag;
  return text;
}

std::vector<OpenArgument> openArgumentsAmong(const std::vector<proof::Narrowing>& advice,
                                             const model::Program& program) {
  std::vector<OpenArgument> open;
  for (const auto& [name, flag] : advice) {
    if (std::ranges::count(program.openInputs, name, &model::OpenInput::name) != 0) open.push_back({name, flag});
  }
  return open;
}

bool isOfProof(const std::pair<const Strategy* const, Knowledge::Progress>& entry) {
  return entry.first->method == Method::Proof;
}

bool hasRace(const Result& result) {
  const auto isRace = [](const Violation& violation) { return violation.kind == ViolationKind::DataRace; };
  return std::ranges::any_of(result.violations, isRace) ||
         std::ranges::any_of(result.suppressed, isRace, &SuppressedViolation::violation);
}

bool mayHaveFloats(const model::Program& program) {
  return std::ranges::any_of(program.code, [](const model::Instruction& instruction) {
    return instruction.type.kind == model::Type::Kind::Float || instruction.isCollective();
  });
}

bool settles(Settles wanted, const Outcome& outcome) {
  switch (wanted) {
    case Settles::Safety: return outcome.is(Verdict::Verified);
    case Settles::Faults: return outcome.is(Verdict::Violation);
    case Settles::Either:
      return !outcome.is(Verdict::Unknown) && !outcome.isOutOfEffort && !outcome.caveats.usedEntropy;
    case Settles::Anything: break;
  }
  return true;
}

class Check {
 public:
  Check(const model::Program& program, const Options& options, Artifacts* artifacts, Ranks* ranks, const OnPoll& poll)
      : program_(program), options_(options), artifacts_(artifacts), ranks_(ranks), poll_(poll), budget_(options) {}

  Result run() {
    known_.mayHaveFloats = program_.rules.comparesOutputs && mayHaveFloats(program_);
    Result result = decide();
    if (unequal_) {
      explainInequality(result);
    } else if (result.verdict == Verdict::Unknown && !normalFormStoppedBy_.empty() &&
               normalFormStoppedBy_ != result.reason) {
      result.warnings.push_back("the proof by normal form left it open too: " + normalFormStoppedBy_);
    }
    if (result.verdict == Verdict::Verified && known_.caveats.dependsOnFusing) result = decideFused(std::move(result));
    if (result.verdict == Verdict::Verified && known_.caveats.mayExhaustHeap)
      result = tryCrowdedHeap(std::move(result));
    if (result.verdict == Verdict::Verified && !program_.gaps.empty()) {
      result.verdict = Verdict::Unknown;
      result.reason = program_.gaps.front();
    }
    if (result.verdict == Verdict::Unknown || result.verdict == Verdict::Error) result.strategy.clear();
    if (result.verdict != Verdict::Verified) result.needs.clear();
    for (Violation& violation : result.violations) {
      // Two sides that differ do so on most inputs.
      if (program_.rules.comparesOutputs && violation.kind == ViolationKind::Assertion) continue;
      // Skipped iterations hold for these inputs alone, so the proof has named the arguments.
      if (failing_ && failing_->sample.given.contains(model::skipInput)) continue;
      violation.openArguments =
          openArgumentsOf(violation, failing_.value_or(withSample(sampleOf(inputsOf(violation)))), program_, budget_);
    }
    result.stats.steps = spent_.steps;
    result.stats.validCalls = spent_.validCalls;
    result.stats.proverCalls = spent_.proverCalls;
    result.stats.maxProcs = spent_.maxProcs;
    result.stats.time = budget_.elapsed();
    return result;
  }

 private:
  Result decide() {
    // Only the last turn is shared among ranks, so the others wait for rank 0 there.
    if (ranks_ != nullptr && (ranks_->rank() != 0 || ranks_->isDismissed()))
      return follow(turnsForAVerdict().last(1)).value_or(Outcome()).result;
    std::optional<Outcome> outcome = follow(turnsForAVerdict());
    if (!outcome) outcome = stopped(limit_);
    if (outcome->is(Verdict::Violation)) {
      if (program_.rules.hasLaunchRanges && options_.reduction) {
        if (std::optional<Outcome> smaller = follow(turnsForASmallerLaunch())) outcome = std::move(smaller);
      }
      if (outcome->settings.data == Data::Sampled) failing_ = outcome->settings;
      if (outcome->settings.sample.given.contains(model::skipInput)) return outcome->result;
      if (outcome->settings.data != Data::Symbolic) return minimize(std::move(*outcome));
      if (outcome->caveats.usedRealsForFloats) return confirm(std::move(outcome->result));
    }
    if (outcome->settings.data != Data::Symbolic) return outcome->result;
    const Caveats& caveats = outcome->caveats;
    if (outcome->is(Verdict::Verified) &&
        (caveats.usedEntropy || (caveats.usedRealsForFloats && program_.rules.comparesOutputs)))
      return proveSafety(std::move(outcome->result));
    const std::string& obstacle = known_.obstacle;
    if (outcome->is(Verdict::Unknown) && !advice_.empty() && advice_ != outcome->result.reason) {
      outcome->result.warnings.push_back(std::exchange(outcome->result.reason, advice_));
      return outcome->result;
    }
    if (outcome->is(Verdict::Unknown) && !obstacle.empty() && obstacle != outcome->stoppedBy &&
        obstacle != outcome->result.reason) {
      outcome->result.warnings.push_back(
          "the search had to split on the data, since merging its branches left this open: " + obstacle);
    }
    return outcome->result;
  }

  // A compiler may fuse a product with an addition or not, and a program must be right in both cases. If fusing has
  // changed no value in any execution, the searches so far stand for both. The proof always covers both.
  Result decideFused(Result unfused) {
    const auto proof = std::ranges::find_if(known_.progress, isOfProof);
    if (proof != known_.progress.end() && proof->first->name == unfused.strategy) return unfused;
    if (ranks_ != nullptr && std::exchange(ranks_, nullptr)->rank() != 0) return unfused;
    fuses_ = true;
    Result fused = decideApproximated();
    for (const BufferNeed& need : unfused.needs) addNeed(fused.needs, need);
    return fused;
  }

  // A device's maths functions may be off in their last bits, but it is not known where. So a violation that needs an
  // error there is not known to be real.
  Result decideApproximated() {
    const auto isDoubtful = [](const model::Native& native) { return native.doubtfulBits != 0; };
    if (std::ranges::none_of(program_.natives, isDoubtful)) return decideAgain();
    approximates_ = true;
    Artifacts* const artifacts = std::exchange(artifacts_, nullptr);
    Result approximated = decideAgain();
    artifacts_ = artifacts;
    approximates_ = false;
    if (approximated.verdict != Verdict::Violation) return approximated;
    failing_.reset();
    Result exact = decideAgain();
    if (exact.verdict != Verdict::Verified) return exact;
    exact.verdict = Verdict::Unknown;
    exact.reason =
        describe(approximated.violations.front(), "if the device's maths functions differ in their last bits");
    return exact;
  }

  Result decideAgain() {
    std::erase_if(known_.progress, std::not_fn(isOfProof));
    Result result = decide();
    if (result.verdict == Verdict::Unknown) result.reason += " (with products fused into additions)";
    return result;
  }

  // None if no turn settles anything, or a limit of the user's comes first.
  std::optional<Outcome> follow(std::span<const Turn> turns) {
    turns_ = turns;
    takeTurns();
    return std::exchange(settled_, std::nullopt);
  }

  // Returns at a turn of a strategy that is paused, which is further up the stack.
  void takeTurns() {
    while (!turns_.empty() && !settled_ && limit_.empty()) {
      const Turn& turn = turns_.front();
      const bool isDue = turn.applies(known_) && !known_.hasEnded(*turn.strategy);
      if (isDue && paused_.contains(turn.strategy)) return;
      turns_ = turns_.subspan(1);
      if (isDue) take(turn);
    }
    turns_ = {};
  }

  // Gives other strategies their turns while this one's work waits on the stack, and then moves `turn` to its next. The
  // work is dropped if a strategy that paused earlier comes first.
  bool pause(const Turn*& turn) {
    if (turn->then != Turn::Then::Pause) return false;
    paused_.insert(turn->strategy);
    takeTurns();
    paused_.erase(turn->strategy);
    if (turns_.empty() || turns_.front().strategy != turn->strategy) return false;
    turn = &turns_.front();
    turns_ = turns_.subspan(1);
    return true;
  }

  void take(const Turn& turn) {
    std::optional<Outcome> outcome;
    switch (turn.strategy->method) {
      case Method::Search: outcome = searchInTurn(&turn); break;
      case Method::Suggestion: outcome = trySuggestion(turn); break;
      case Method::Proof: outcome = prove(&turn); break;
      default: outcome = trySamples(turn); break;
    }
    if (settled_ || !outcome || !settles(turn.settles, *outcome)) return;
    outcome->result.strategy = turn.strategy->name;
    settled_ = std::move(outcome);
  }

  std::optional<Outcome> searchInTurn(const Turn* turn) {
    Settings settings = turn->strategy->settings;
    if (settings.defersFloats) return proveByNormalForm(*turn);
    const bool isLast = turn->settles == Settles::Anything;
    settings.foldsBranches = isLast && options_.reduction && program_.rules.comparesOutputs;
    std::function<std::optional<Effort>()> extend;
    if (turn->then == Turn::Then::Pause)
      extend = [&] { return pause(turn) ? std::optional(turn->effort) : std::nullopt; };
    Ranks* ranks = isLast && !settings.ignoresAssertions ? ranks_ : nullptr;
    Outcome outcome = search(settings, turn->effort, ranks, extend);
    // A folded branch makes the accesses of both arms, so only a search that splits can say whether they race.
    if (std::exchange(settings.foldsBranches, false) && hasRace(outcome.result))
      outcome = search(settings, turn->effort, ranks);
    known_.progress[turn->strategy].hasEnded = !outcome.isOutOfEffort;
    if (outcome.caveats.approximatedMaths) return supportApproximation(std::move(outcome));
    if (settings.data != Data::Opaque) return outcome;
    if (settings.ignoresAssertions || (known_.obstacle.empty() && !outcome.isOutOfEffort && limit_.empty()))
      known_.obstacle = outcome.result.reason;
    const bool mayBeVacuous = outcome.caveats.skippedAssumptions && !settings.ignoresAssertions;
    if (outcome.is(Verdict::Verified) && mayBeVacuous && !isSatisfiable(samples())) return std::nullopt;
    return outcome;
  }

  // The search knows nothing of what floats are, so its proof covers the other checks for IEEE arithmetic too.
  std::optional<Outcome> proveByNormalForm(const Turn& turn) {
    Outcome outcome = search(turn.strategy->settings, turn.effort);
    known_.normalFormWasCutShort = !outcome.stoppedBy.empty() && !outcome.isOutOfEffort;
    unequal_ = outcome.unequal;
    normalFormStoppedBy_ = outcome.result.reason;
    if (unequal_ && unequal_->answer.witness)
      suggestion_.emplace(unequal_->answer.witness->begin(), unequal_->answer.witness->end());
    if (outcome.is(Verdict::Violation)) suggestion_ = inputsOf(outcome.result.violations.front());
    if (outcome.is(Verdict::Verified) && outcome.caveats.skippedAssumptions && !isSatisfiable(samples()))
      return std::nullopt;
    return outcome;
  }

  std::optional<Outcome> trySuggestion(const Turn& turn) {
    if (!suggestion_) return std::nullopt;
    return search(withSample(sampleOf(*suggestion_)), {turn.effort.ticks, turn.effort.steps, witnessEffort.states});
  }

  void explainInequality(Result& result) const {
    const auto& [output, answer] = *unequal_;
    if (result.verdict == Verdict::Unknown) {
      result.warnings.push_back("the exact search left it open too: " + result.reason);
      result.reason = fmt::format("`{}` was not proved equal over the reals: {}; {}", output, answer.reason,
                                  limit_.empty() ? "no input was found on which the floats differ" : limit_);
    }
    for (Violation& violation : result.violations) {
      if (violation.kind == ViolationKind::Assertion)
        violation.advice = fmt::format("For `{}`, {}.", output, answer.reason);
    }
  }

  // The search has let maths functions give any result, so an execution that it has seen may not exist.
  Outcome supportApproximation(Outcome outcome) {
    Result& result = outcome.result;
    if (outcome.is(Verdict::Violation)) {
      std::vector<Sample> candidates{sampleOf(inputsOf(result.violations.front()))};
      if (!program_.rules.triesOpaqueData) std::ranges::copy(samples(), std::back_inserter(candidates));
      Settings concrete = outcome.settings;
      concrete.data = Data::Sampled;
      for (const Sample& sample : candidates) {
        Outcome real = search(withSample(sample, concrete), &sample == candidates.data() ? Effort() : witnessEffort);
        if (real.is(Verdict::Violation) || !limit_.empty()) return real.is(Verdict::Violation) ? real : stopped(limit_);
      }
      result.reason = describe(result.violations.front(), "if maths functions may give any result") +
                      "; but no input was found on which the real ones do that";
      result.violations.clear();
      result.verdict = Verdict::Unknown;
    } else if (outcome.is(Verdict::Verified) && outcome.caveats.skippedAssumptions &&
               !outcome.settings.ignoresAssertions && !isSatisfiable(samples())) {
      result.reason = "no input was found that meets the assumptions and goals with the real maths functions";
      result.verdict = Verdict::Unknown;
    }
    return outcome;
  }

  // Goes on from the first sample that has not had its full share.
  std::optional<Outcome> trySamples(const Turn& turn) {
    const bool isRandom = turn.strategy->method == Method::RandomSequences;
    Knowledge::Progress& progress = known_.progress[turn.strategy];
    const auto hasEffortLeft = [&] { return progress.ticks < turn.effort.ticks && progress.steps < turn.effort.steps; };
    for (const size_t count = isRandom ? tuning::maxRandomSequences : samples().size();
         progress.samples < count && hasEffortLeft() && limit_.empty(); ++progress.samples) {
      const Sample sample =
          isRandom ? Sample{Sample::Pattern::AwkwardNumbers, 1, progress.samples + 1} : samples()[progress.samples];
      const Effort effort{turn.effort.ticks - progress.ticks, std::min(turn.effort.steps, tuning::maxStepsOfASample),
                          tuning::maxStatesOfASample, turn.effort.bytes};
      Outcome outcome = search(withSample(sample, turn.strategy->settings), isRandom ? witnessEffort : effort);
      if (outcome.is(Verdict::Violation)) return outcome;
      progress.ticks += std::min(outcome.ticks, effort.ticks);
      progress.steps += outcome.result.stats.steps;
      if (outcome.isOutOfEffort && !hasEffortLeft()) break;
    }
    return std::nullopt;
  }

  std::optional<Outcome> prove(const Turn* turn) {
    Knowledge::Progress& progress = known_.progress[turn->strategy];
    std::optional<Outcome> refutation;
    const auto confirms = [&](const proof::Inputs& inputs) {
      if (!witnesses_.insert(inputs).second) return false;
      refutation = runWitness(inputs);
      return refutation.has_value();
    };
    const auto maySpend = [&](uint64_t ticks) {
      while (ticks > turn->effort.ticks) {
        if (!pause(turn)) return false;
      }
      return limit_.empty();
    };
    proof::Outcome proved = proof::prove({program_, options_, [&] { return budget_.isSpent(); }, maySpend, confirms});
    count(proved.stats, budget_);
    progress.ticks += proved.ticks;
    progress.hasEnded = proved.kind != proof::Outcome::Kind::Unfinished;
    if (refutation && refutation->settings.sample.given.contains(model::skipInput))
      refutation->result.violations.front().openArguments = openArgumentsAmong(proved.advice, program_);
    if (!refutation && !proved.advice.empty()) advice_ = proved.obstacle += sentenceOf(proved.advice);
    if (!proved.obstacle.empty()) known_.obstacle = proved.obstacle;
    if (proved.kind == proof::Outcome::Kind::Open && proved.isBeyondSearch) return stopped(advice_);
    if (proved.kind != proof::Outcome::Kind::Proved || !limit_.empty()) return refutation;
    return conclude(proved);
  }

  // After skipped iterations, only the violation that the proof has foreseen is sure to be real.
  std::optional<Outcome> runWitness(const proof::Inputs& inputs) {
    Settings settings = withSample(sampleOf(inputs));
    const std::optional<model::LoopSkip> skip = model::LoopSkip::of(settings.sample, program_);
    if (skip) settings.fewestLanes = UINT32_MAX;
    Outcome outcome = search(settings, witnessEffort);
    if (!outcome.is(Verdict::Violation)) return std::nullopt;
    if (!skip) return outcome;
    outcome.result.violations.resize(1);
    const Violation& found = outcome.result.violations.front();
    const SourcePosition foreseen = program_.sourceOf(model::InstructionId{static_cast<uint32_t>(skip->site)});
    const bool isForeseen = skip->iterations == 0 ? found.kind == ViolationKind::Deadlock
                                                  : found.locations.size() == 1 &&
                                                        lineOf(found.locations.front().position) == lineOf(foreseen);
    return isForeseen ? std::optional(std::move(outcome)) : std::nullopt;
  }

  std::optional<Outcome> conclude(const proof::Outcome& proved) {
    Workspace workspace(program_, options_, Data::Opaque);
    if (workspace.settings.isChecked(ViolationKind::IntegerOverflow)) return std::nullopt;  // it does not cover that
    ResultBuilder results(workspace);
    std::vector<Sample> examples = samples();
    for (const proof::Inputs& inputs : proved.examples) examples.insert(examples.begin(), sampleOf(inputs));
    if ((proved.mayBeVacuous || results.hasGoalsAhead()) && !isSatisfiable(examples)) return std::nullopt;
    for (const std::string& assumption : proved.assumptions) results.noteAssumption(assumption);
    results.noteProof();
    // No search could go through as many iterations as the proof has covered, so none follows.
    if (!proved.obstacle.empty()) results.noteLimit(proved.obstacle);
    Outcome outcome{results.conclude(true), workspace.settings};
    outcome.result.needs = needsOf(program_, proved.ends);
    return outcome;
  }

  Outcome stopped(const std::string& reason) {
    Workspace workspace(program_, options_);
    ResultBuilder results(workspace);
    results.noteLimit(reason);
    return {results.conclude(false)};
  }

  // A proof under assumptions means nothing until some execution has met them. It says nothing of goals either.
  bool isSatisfiable(const std::vector<Sample>& examples) {
    return std::ranges::any_of(examples, [&](const Sample& sample) {
      return limit_.empty() && search(withSample(sample), witnessEffort).is(Verdict::Verified);
    });
  }

  Result proveSafety(Result asserted) {
    const std::vector<Turn> turns = turnsForSafety(spent_.steps);
    const std::optional<Outcome> safety = follow(turns);
    if (safety && !safety->is(Verdict::Unknown)) return safety->is(Verdict::Violation) ? safety->result : asserted;
    asserted.verdict = Verdict::Unknown;
    asserted.reason = known_.caveats.usedEntropy
                          ? "3 sequences of random numbers are clean, but no proof for all was found: "
                          : "the outputs are equal over the reals, but floats were not proved safe: ";
    asserted.reason += limit_.empty() ? known_.obstacle : limit_;
    return asserted;
  }

  Result tryCrowdedHeap(Result verified) {
    const Options options = budget_.remaining();
    const bool hasOpenData = program_.rules.triesOpaqueData;
    Workspace workspace(program_, options, hasOpenData ? Data::Sampled : Data::Symbolic, samples().front());
    workspace.artifacts = artifacts_;
    Result crowded = crowdHeap(workspace);
    crowded.strategy = "crowded-heap";
    count(crowded.stats, workspace.budget);
    if (crowded.verdict == Verdict::Violation || !limit_.empty()) return crowded;
    verified.assumptions.emplace_back("the threads that share a full device heap were tried in only 4 orders");
    return verified;
  }

  // The data that broke the program is kept, and the integer inputs are searched from the smallest.
  Result minimize(Outcome found) {
    if (!options_.shortest) return found.result;
    found.settings.opensScalars = true;
    Outcome smaller = search(found.settings, {.ticks = tuning::maxTicksOfMinimizing});
    smaller.result.strategy = found.result.strategy;
    if (smaller.is(Verdict::Violation)) return smaller.result;
    found.result.warnings.emplace_back("a shorter counterexample may exist");
    return found.result;
  }

  // Reals are not floats, so the violation must happen again with the nearest floats.
  Result confirm(Result symbolic) {
    std::vector<Violation> confirmed;
    for (const Violation& suspected : symbolic.violations) {
      const Result concrete = search(withSample(sampleOf(inputsOf(suspected))), {}).result;
      const auto same = std::ranges::find(concrete.violations, suspected.kind, &Violation::kind);
      if (same != concrete.violations.end()) confirmed.push_back(suspected);
    }
    if (confirmed.empty()) {
      symbolic.verdict = Verdict::Unknown;
      symbolic.reason = describe(symbolic.violations.front(), "with exact reals") +
                        "; but not with the floating-point values nearest to those that were found";
    }
    symbolic.violations = std::move(confirmed);
    return symbolic;
  }

  Outcome search(Settings settings, Effort effort, Ranks* ranks = nullptr,
                 std::function<std::optional<Effort>()> extend = {}) {
    settings.fuses |= fuses_;
    settings.approximates = approximates_;
    Options options = budget_.remaining();
    if (effort.states != Effort::unlimited)
      options.maxStates = std::min(effort.states, options.maxStates.value_or(UINT64_MAX));
    // Counted bytes end a turn at the same point on every run, which the memory limit itself would not.
    if (effort.ticks != Effort::unlimited) effort.bytes = std::min(effort.bytes, system::memoryLimitOf(options) / 2);
    options.shortest &= settings.data == Data::Symbolic || settings.opensScalars;
    // Equal numbers keep a program that draws until they differ from ever ending.
    if (settings.entropy == model::Entropy::Uniform) options.checks[ViolationKind::Deadlock] = false;
    Workspace workspace(program_, options, settings);
    workspace.allow(effort, std::move(extend));
    workspace.artifacts = artifacts_;
    workspace.peers = ranks;
    workspace.poll = poll_;
    model::HighWaterMarks marks(program_.globals.size());
    const bool measures =
        settings.data != Data::Sampled && std::ranges::any_of(program_.variables, &model::Variable::hasNoEnd);
    if (measures) workspace.settings.marks = &marks;
    GraphRecorder graph(workspace);
    if (artifacts_ != nullptr && artifacts_->wantsGraph && !settings.ignoresAssertions) workspace.graph = &graph;
    Result result = attempt(workspace);
    // Other ranks keep the marks of the cases that they have searched.
    if (measures && !(workspace.techniques.hasSharedCases && ranks != nullptr && ranks->size() > 1))
      result.needs = needsOf(program_, marks.ends());
    if (workspace.graph != nullptr && !settled_) artifacts_->graph = graph.take();
    known_.caveats |= workspace.caveats;
    // The search's memory is given back, and another strategy may need less.
    count(result.stats, workspace.budget.lacksMemory() ? budget_ : workspace.budget);
    prover::DeferredFloats* floats = workspace.prover.deferredFloats();
    return {std::move(result),
            std::move(settings),
            workspace.caveats,
            workspace.stoppedBy,
            workspace.ticks(),
            workspace.isOutOfEffort(),
            floats != nullptr ? floats->equality().failure : std::nullopt};
  }

  void count(const Statistics& stats, const Budget& budget) {
    if (limit_.empty()) limit_ = budget.reason();
    spent_.steps += stats.steps;
    spent_.validCalls += stats.validCalls;
    spent_.proverCalls += stats.proverCalls;
    spent_.maxProcs = std::max(spent_.maxProcs, stats.maxProcs);
  }

  const model::Program& program_;
  const Options& options_;
  Artifacts* artifacts_;
  Ranks* ranks_;
  const OnPoll& poll_;
  Budget budget_;
  std::string limit_;   // of the user's, once one is reached
  std::string advice_;  // why the proof has failed, and with which ranges it would not
  bool fuses_ = false;  // in all further searches
  bool approximates_ = false;
  Statistics spent_;
  Knowledge known_{program_.rules, options_};
  std::set<proof::Inputs> witnesses_;  // that have been run
  std::span<const Turn> turns_;        // that are still to come
  std::set<const Strategy*> paused_;
  std::optional<prover::forms::Equality::Failure> unequal_;
  std::string normalFormStoppedBy_;
  std::optional<proof::Inputs> suggestion_;  // of a failed proof by normal form
  std::optional<Outcome> settled_;
  std::optional<Settings> failing_;  // under which the violations were found
};

}  // namespace

void addNeed(std::vector<BufferNeed>& needs, const BufferNeed& need) {
  const auto known = std::ranges::find(needs, need.name, &BufferNeed::name);
  if (known == needs.end()) return needs.push_back(need);
  known->elements = known->elements && need.elements ? std::max(known->elements, need.elements) : std::nullopt;
}

Result explore(const model::Program& program, const Options& options, Artifacts* artifacts, Ranks* ranks,
               const OnPoll& poll) {
  return Check(program, options, artifacts, ranks, poll).run();
}

}  // namespace turnstile::explorer
