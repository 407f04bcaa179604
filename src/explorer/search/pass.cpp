#include "explorer/search/pass.h"
#include "explorer/tuning.h"

namespace turnstile::explorer {

Pass::Pass(Workspace& workspace, ResultBuilder& results)
    : workspace_(&workspace),
      results_(&results),
      execution_(workspace.context(), workspace.schedulingPoints, *this),
      looksForHangs_(!workspace.program.rules.mayLoopForEver && workspace.settings.isChecked(ViolationKind::Deadlock)) {
  results.forgetOutput();
}

void Pass::violated(model::Finding finding) {
  const bool isOpaque = workspace_->settings.data == model::Data::Opaque;
  if (isOpaque) finding.message.insert(0, "perhaps ");
  const Suppression* suppression = workspace_->program.suppressionOf(finding.kind, finding.locations);
  if (suppression != nullptr && (finding.goesOn || !isOpaque)) return results_->noteSuppressed(finding, *suppression);
  if (isOpaque) throw LimitReached(lineOf(finding.locations.front().position) + ": " + finding.message);
  results_->noteViolation(finding, [this] { return wholeTrail(); });
}

Trail Pass::wholeTrail() const {
  Trail whole = trail();
  whole.ending = ending_;
  return whole;
}

void Pass::gaveUp(std::string reason) {
  // Z3 also gives up when a limit stops it, and the limit is then the reason.
  checkLimits();
  if (workspace_->settings.data == model::Data::Opaque) throw LimitReached(reason);
  results_->noteGap(std::move(reason));
}

void Pass::printed(int /*stream*/, std::string_view text) { results_->noteOutput(text); }

void Pass::checkLimits() {
  workspace_->count(execution_.machine(), stepsCounted_);
  if (execution_.state().hasLaunched) results_->noteLaunch();
  workspace_->checkLimits();
}

void Pass::stillRunning() {
  checkLimits();
  if (!workspace_->schedulingPoints.callForRestart()) {
    lastUsefulStep_ = stepsCounted_;
  } else if (stepsCounted_ > (2 * lastUsefulStep_) + tuning::stepsBeforeRestart) {
    throw Restart();
  }
}

// A spinning thread re-reads the same flag, and each read adds to the access history, so the state would never repeat.
// If an iteration changed nothing else, it is undone: the thread's next move records its first access again. That is
// not true of a later access, which may depend on what the first one read, so an iteration with one is kept.
bool Pass::wasIdleIteration(const model::Stop& stop, StateKey from) {
  const bool isIdle = stop.kind == model::Stop::Kind::Scheduling && workspace_->options.reduction &&
                      std::ranges::none_of(execution_.touches(), &Touch::stores) && !execution_.hasRecordedAnother() &&
                      execution_.store().undoIfOnlyHistory(from);
  if (isIdle) execution_.load(from);
  return isIdle;
}

void Pass::noteSpin(ThreadId spinner, std::span<const Touch> touches, StateKey from) {
  const model::TaskName& name = workspace().names.taskOf(spinner);
  const model::TaskShape& shape = name.shape;
  if (!shape.isGrid) return;
  if (shape.fillsDevice) {
    execution().load(from);
    results().waits().noteRivals(name, execution().state());
  }
  if (shape.exceedsDevice) workspace().schedulingPoints.needPoints(model::Family::Launches);
  for (const Touch& touch : touches) {
    if (results().waits().knows(spinner, touch)) continue;
    execution().load(from);
    results().waits().add(spinner, touch,
                          execution().machine().describer().siteOf(*execution().state().findThread(spinner)));
  }
}

void Pass::conclude(Ending ending) {
  ending_ = ending;
  if (execution_.conclude(ending)) {
    results_->noteOutcome(execution_.state());
    ++workspace_->coverage.orders;
  }
  ending_ = Ending::Fault;
}

}  // namespace turnstile::explorer
