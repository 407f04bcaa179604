#include "explorer/searcher.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "explorer/attempt.h"
#include "explorer/counterexample/graph_recorder.h"
#include "explorer/result_builder.h"
#include "model/state/high_water_marks.h"
#include "system/memory_use.h"

namespace turnstile::explorer {

using model::Data;
using model::Sample;
using model::Settings;

Settings withSample(Sample sample, Settings settings) {
  if (const auto choice = sample.given.extract(model::fusingInput)) settings.fuses = choice.mapped() != "0";
  settings.sample = std::move(sample);
  return settings;
}

Sample sampleOf(proof::Inputs inputs) {
  inputs.emplace("", "0");  // it stands for "all the rest is zero"
  return {.given = std::move(inputs)};
}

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

// The kernels of one file may each have a buffer of one name.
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

Outcome Searcher::search(Settings settings, Effort effort, Ranks* ranks,
                         std::function<std::optional<Effort>()> extend) {
  settings.fuses |= fuses;
  settings.approximates = approximates;
  Options limited = budget.remaining();
  if (effort.states != Effort::unlimited)
    limited.maxStates = std::min(effort.states, limited.maxStates.value_or(UINT64_MAX));
  // Counted bytes end a turn at the same point on every run, which the memory limit itself would not.
  if (effort.ticks != Effort::unlimited) effort.bytes = std::min(effort.bytes, system::memoryLimitOf(limited) / 2);
  limited.shortest &= settings.data == Data::Symbolic || settings.opensScalars;
  // Equal numbers keep a program that draws until they differ from ever ending.
  if (settings.entropy == model::Entropy::Uniform) limited.checks[ViolationKind::Deadlock] = false;
  Workspace workspace(program, limited, settings);
  workspace.allow(effort, std::move(extend));
  workspace.artifacts = artifacts;
  workspace.peers = ranks;
  workspace.poll = poll;
  model::HighWaterMarks marks(program.globals.size());
  const bool measures =
      settings.data != Data::Sampled && std::ranges::any_of(program.variables, &model::Variable::hasNoEnd);
  if (measures) workspace.settings.marks = &marks;
  GraphRecorder graph(workspace);
  if (artifacts != nullptr && artifacts->wantsGraph && !settings.ignoresAssertions) workspace.graph = &graph;
  Result result = attempt(workspace);
  // Other ranks keep the marks of the cases that they have searched.
  if (measures && !(workspace.techniques.hasSharedCases && ranks != nullptr && ranks->size() > 1))
    result.needs = needsOf(program, marks.ends());
  if (workspace.graph != nullptr && !isSettled) artifacts->graph = graph.take();
  known.caveats |= workspace.caveats;
  // The search's memory is given back, and another strategy may need less.
  count(result.stats, workspace.budget.lacksMemory() ? budget : workspace.budget);
  prover::DeferredFloats* floats = workspace.prover.deferredFloats();
  return {std::move(result),
          std::move(settings),
          workspace.caveats,
          workspace.stoppedBy,
          workspace.ticks(),
          workspace.isOutOfEffort(),
          floats != nullptr ? floats->equality().failure : std::nullopt};
}

void Searcher::count(const Statistics& stats, const Budget& used) {
  if (limit.empty()) limit = used.reason();
  spent.steps += stats.steps;
  spent.validCalls += stats.validCalls;
  spent.proverCalls += stats.proverCalls;
  spent.maxProcs = std::max(spent.maxProcs, stats.maxProcs);
}

Outcome Searcher::stopped(const std::string& reason) const {
  Workspace workspace(program, options);
  ResultBuilder results(workspace);
  results.noteLimit(reason);
  return {results.conclude(false)};
}

bool Searcher::isSatisfiable(const std::vector<Sample>& examples) {
  return std::ranges::any_of(examples, [&](const Sample& sample) {
    return limit.empty() && search(withSample(sample), witnessEffort).is(Verdict::Verified);
  });
}

}  // namespace turnstile::explorer
