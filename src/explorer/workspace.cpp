#include "explorer/workspace.h"

#include <algorithm>
#include <utility>

#include "explorer/coverage.h"
#include "system/memory_use.h"

namespace turnstile::explorer {
namespace {

constexpr uint64_t bytesOfATerm = 128;  // with its cached range

model::Settings settingsFor(const model::Rules& rules, const Options& options, model::Settings settings) {
  std::map<ViolationKind, bool> checks = options.checks;
  checks.emplace(ViolationKind::DataRace, rules.racesAreViolations);
  checks.emplace(ViolationKind::MemoryLeak, rules.leaksAreViolations);
  checks.emplace(ViolationKind::IntegerOverflow, false);
  settings.checks = UINT32_MAX;
  settings.allow = options.allow;
  settings.jobs = options.jobs;
  if (!options.timeoutSeconds) settings.maxStepsWithoutAnEnd = tuning::maxStepsWithoutAnEnd;
  for (const auto& [kind, isChecked] : checks) {
    if (!isChecked) settings.checks &= ~(1U << raw(kind));
  }
  return settings;
}

}  // namespace

Caveats& Caveats::operator|=(const Caveats& other) {
  for (const auto caveat : all) this->*caveat |= other.*caveat;
  return *this;
}

Workspace::Workspace(const model::Program& checked, const Options& chosen, model::Settings treatment)
    : program(checked),
      options(chosen),
      settings(settingsFor(checked.rules, chosen, std::move(treatment))),
      budget(chosen),
      names(checked.globals.size()),
      code(checked, chosen.allow, prover),
      schedulingPoints(code) {
  if (!options.timeoutSeconds && !options.maxStates && !options.maxDepth) maxDescent = tuning::maxDescent;
  if (settings.defersFloats) prover.deferFloats();
  prover.stopWhen([this] { return budget.isSpent(); });
  if (options.reduction) return;
  schedulingPoints.watchAll();
  code.addAllPoints();
}

Workspace::Workspace(const Workspace& original, const Options& chosen)
    : Workspace(original.program, chosen, original.settings) {
  if (const uint64_t limit = original.effort_.ticks; limit != Effort::unlimited)
    allow({.ticks = limit - std::min(limit, original.ticks())});
  turnLimit = original.turnLimit;
  schedulingPoints.inherit(original.schedulingPoints);
}

Statistics Workspace::statistics() const {
  Statistics stats = counters;
  stats.validCalls += prover.counters().questions;
  stats.proverCalls += prover.counters().solverCalls;
  stats.memory = system::peakMemory();
  stats.time = budget.elapsed();
  return stats;
}

uint64_t Workspace::ticks() const {
  const prover::Counters proved = prover.counters();
  const uint64_t transition = tuning::ticksOfATransition + (tuning::ticksOfASavedThread * counters.maxProcs);
  return ticks_ + (transition * counters.transitions) + (tuning::ticksOfAQuestion * proved.questions) +
         (tuning::ticksOfATerm * proved.terms) + (tuning::ticksOfAVisit * proved.visits) + proved.solverTicks;
}

void Workspace::allow(const Effort& effort, std::function<std::optional<Effort>()> extend) {
  effort_ = effort;
  extend_ = std::move(extend);
  // A question that was cut short would stay undecided when the search goes on.
  if (extend_ || effort.ticks == Effort::unlimited) return;
  std::function<void()> check = [this] { checkEffort(0); };
  prover.limit(effort.ticks, settings.data == model::Data::Symbolic ? check : nullptr);
}

void Workspace::checkEffort(uint64_t bytes) {
  bytes = std::max(bytes, bytesOfATerm * prover.counters().terms);
  while (!isOutOfEffort_ && (ticks() >= effort_.ticks || counters.steps > effort_.steps || bytes > effort_.bytes)) {
    const std::optional<Effort> more = extend_ ? extend_() : std::nullopt;
    effort_ = more.value_or(effort_);
    isOutOfEffort_ = !more;
  }
  if (isOutOfEffort_) throw LimitReached("the limit of effort was reached");
}

void Workspace::require(uint64_t bytes) {
  countTicks(bytes / tuning::bytesInATick);
  checkEffort(bytes);
  budget.require(bytes);
}

void Workspace::checkLimits() {
  checkEffort(0);
  if (budget.check() && options.onProgress) {
    if (artifacts != nullptr && artifacts->onCoverage) artifacts->onCoverage(describeCoverage(*this));
    options.onProgress(statistics());
  }
  if (ranks().isDismissed()) throw LimitReached("the check ended");
  if (!poll) return;
  if (const uint64_t now = ticks() + (tuning::ticksOfACheck * ++checks_); now >= nextPoll_) {
    nextPoll_ = now + tuning::ticksBetweenPolls;
    poll();
  }
}

void Workspace::checkStateLimit(uint64_t states) const {
  if (states > options.maxStates.value_or(UINT64_MAX)) throw LimitReached("the state limit was reached");
}

void Workspace::count(const model::Machine& machine, uint64_t& stepsCounted) {
  const uint64_t steps = machine.steps() - std::exchange(stepsCounted, machine.steps());
  counters.steps += steps;
  countTicks(tuning::ticksOfAStep * steps);
  const auto& record = machine.record();
  counters.maxProcs = std::max(counters.maxProcs, record.mostThreads);
  caveats |= {record.blurredInputs,  record.skippedAssumptions, machine.usedRealsForFloats(), record.usedEntropy,
              record.mayExhaustHeap, record.dependsOnFusing,    record.approximatedMaths};
}

}  // namespace turnstile::explorer
