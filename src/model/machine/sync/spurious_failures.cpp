#include "model/machine/sync/spurious_failures.h"

#include <fmt/core.h>
#include <algorithm>

#include "model/machine/sync/retry_analysis.h"

namespace turnstile::model {
namespace {

using Mode = FailurePattern::Mode;

enum Outcome : uint32_t { Succeeds, FailsOnce, AllFail, OutcomeCount };

constexpr uint8_t choicesAtAPlace = 3;
constexpr uint8_t maxSingleFailures = 2;
constexpr uint8_t maxSeriesInAThread = 16;
constexpr uint32_t maxTimeouts = 1 << 12;

// A loop that may give up gets as many failures as can be afforded. Any other only has to show that it counts them.
uint32_t lengthOfSeries(const Retry& retry) {
  if (retry.kind == Retry::Kind::Endless) return retry.hasEffects ? 4 : 128;
  return (retry.hasEffects ? 1U << 12U : 1U << 20U) + 2;
}

}  // namespace

Retry SpuriousFailures::retryOf(Thread& thread) {
  return analyzeRetry({thread, code_, memory_, evaluator_, prover_, sharedAddresses_});
}

std::optional<bool> SpuriousFailures::fails(Thread& thread, std::vector<Request>& accessesOfRetry) {
  if (thread.isFailingInSeries()) {
    const std::optional<bool> fails = continueSeries(thread);
    if (fails != false) return fails;
  }
  Retry retry = retryOf(thread);
  if (retry.kind == Retry::Kind::Redundant) {
    accessesOfRetry = std::move(retry.accesses);
    return false;
  }
  state_.lookups.noteEverything();
  const std::optional<bool> fails = chooseFailure(thread);
  if (fails != false) return fails;
  FailureSeries& series = thread.failures;
  const bool mayLeave = retry.kind == Retry::Kind::MayLeave;
  const bool hasJustFailed = std::exchange(series.place, 0) == thread.place();
  if (state_.spuriousFailures.mode == Mode::AllFail && !hasJustFailed && series.count < maxSeriesInAThread) {
    series = {thread.place(), lengthOfSeries(retry), static_cast<uint8_t>(series.count + 1), mayLeave};
    return true;
  }
  const bool waits = current(thread).op == Op::AwaitPhase;
  series = {.count = series.count,
            .mayStore = waits && (mayLeave || retry.hasEffects),
            .mayWake = waits && (mayLeave || retry.synchronizes)};
  return false;
}

std::optional<bool> SpuriousFailures::continueSeries(Thread& thread) {
  FailureSeries& series = thread.failures;
  state_.lookups.noteEverything();
  // If the thread were preempted, all others would begin a series as long as its own.
  scheduler_.refuel();
  if (series.mayLeave && series.left == 1) {
    if (const Retry retry = retryOf(thread); !retry.hasEffects && !retry.onlyTraps) {
      listener_.gaveUp(describer_.place(describer_.siteOf(thread)) +
                       ": not supported: a retry loop that may give up after more than a million failures");
    }
  }
  // An atomic is tried in many schedules, so a series that has led nowhere in one is not tried in the others.
  const bool isLongOnAtomic = series.mayLeave && current(thread).op == Op::Atomic && !settings_.tracing;
  if (isLongOnAtomic && (series.left == 1 || code_.unendingRetries().contains(series.place))) {
    code_.unendingRetries().insert(series.place);
    state_.setStatus(thread, Status::Stopped);
    scheduler_.excludeExecution();
    return std::nullopt;
  }
  FailurePattern& failures = state_.spuriousFailures;
  if (--series.left != 0 && failures.mode == Mode::AllFail) return true;
  series.left = 0;
  if (series.mayLeave) failures.mode = Mode::Exhausted;
  state_.skeletonChanged = true;
  return false;
}

std::optional<bool> SpuriousFailures::chooseFailure(Thread& thread) {
  FailurePattern& failures = state_.spuriousFailures;
  const auto made = failures.choices.find(thread.place());
  if (failures.mode != Mode::Single || failures.singles == maxSingleFailures ||
      (made != failures.choices.end() && made->second == choicesAtAPlace)) {
    noteFailurePatterns();
    return false;
  }
  const std::optional<uint32_t> outcome = scheduler_.chooseAtOnce(thread, OutcomeCount);
  if (!outcome) return std::nullopt;
  ++failures.choices[thread.place()];
  if (outcome == FailsOnce) ++failures.singles;
  if (outcome == AllFail) failures = {.mode = Mode::AllFail};
  state_.skeletonChanged = true;
  return outcome == FailsOnce;
}

void SpuriousFailures::checkAccessesOfRetry(Thread& thread, const std::vector<Request>& accesses) {
  for (const Request& request : accesses) {
    memoryModel_.touch(thread, request,
                       {.kind = request.writes ? AccessKind::Write : AccessKind::Read, .keepsValue = request.writes});
  }
}

void SpuriousFailures::noteFailurePatterns() {
  listener_.remarked(
      Remark::Assumption, {},
      fmt::format("calls that may fail spuriously, and are not simply retried, fail among the first {} "
                  "at a place: up to {} of them, or all from there on, a bounded number of times in a row",
                  choicesAtAPlace, maxSingleFailures));
}

// When no thread can move, the waits that might then get things moving give up. If that goes on for long and no phase
// ends, it is left to the execution in which all waits give up at once, and only there is it a deadlock.
void SpuriousFailures::timeOutWaiters() {
  FailurePattern& failures = state_.spuriousFailures;
  const auto mayWake = [](const Thread* waiter) { return waiter->failures.mayWake; };
  if (failures.isUntouched() || state_.lockHolder != nullptr || std::ranges::none_of(state_.waiters, mayWake)) return;
  state_.lookups.noteEverything();
  bool canMove = false;
  state_.forEachThread([&](const Thread& thread) { canMove |= thread.status <= Status::Deciding; });
  if (canMove) return;
  if (failures.timeouts >= maxTimeouts) {
    if (failures.mode == Mode::Single) scheduler_.excludeExecution();
    return;
  }
  state_.skeletonChanged = true;
  state_.forEachThread([&](Thread& thread) {
    if (!thread.failures.mayWake) return;
    ++failures.timeouts;
    thread.failures = {.count = thread.failures.count};
    thread.awaited = 0;
    finish(thread, Value::of(0));
    scheduler_.preempt(thread);
  });
}

// Threads spin while another waits that would give up in the end. The execution in which all such waits give up at once
// shows what follows, unless this is that execution.
bool SpuriousFailures::mayEndByTimeout() {
  if (std::ranges::none_of(state_.waiters, [](const Thread* waiter) { return waiter->failures.mayStore; }))
    return false;
  if (state_.spuriousFailures.mode != Mode::Single)
    listener_.gaveUp("threads spin while another keeps trying to wait for a barrier, with work between its tries");
  return true;
}

}  // namespace turnstile::model
