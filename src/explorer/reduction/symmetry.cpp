#include "explorer/reduction/symmetry.h"

#include <utility>
#include "explorer/tuning.h"

namespace turnstile::explorer {

// It is off for a state graph, which must show every state, and for a sample that gives values to particular threads.
// Nor does a canonical form rename the threads in weak memory.
Symmetry::Symmetry(Workspace& workspace, Execution& execution)
    : workspace_(&workspace),
      execution_(&execution),
      canonicalForm_(workspace, execution),
      isAllowed_(workspace.options.reduction && workspace.graph == nullptr && workspace.settings.sample.given.empty() &&
                 !workspace.schedulingPoints.isWeak()) {
  workspace.schedulingPoints.footprints().forgetOrbits();
}

void Symmetry::findSymmetricThreads() {
  const model::State& state = execution_->state();
  const uint32_t skeleton = execution_->store().valueOf({model::Component::Kind::Skeleton, 0});
  if (!isAllowed_ || state.lockHolder != nullptr || std::exchange(lastSkeleton_, skeleton) == skeleton) return;
  std::vector<const model::Task*> newTasks;
  for (const auto& task : state.tasks) {
    if (knownTasks_.insert(task->name).second) newTasks.push_back(task.get());
  }
  if (!newTasks.empty()) isOn_ |= canonicalForm_.findOrbits(newTasks);
}

std::optional<Symmetry::Form> Symmetry::formOf(StateKey key) {
  if (++formsComputed_ > tuning::canonicalFormsOnTrial + (tuning::canonicalFormsPerMatch * matches_)) isOn_ = false;
  execution_->load(key);
  execution_->store().lookAt(key);
  if (execution_->state().lockHolder != nullptr || !canonicalForm_.describe(writer_, forms_)) return std::nullopt;
  const BlobTable::Id id = forms_.intern(writer_.bytes());
  if (id >= progress_.size()) progress_.resize(id + 1);
  return Form{id};
}

void Symmetry::noteMatch() {
  ++matches_;
  workspace_->techniques.hasUsedSymmetry = true;
}

void Symmetry::open(Form form, size_t position) {
  progress_[raw(form)] = Progress::Open;
  open_.emplace_back(form, position);
}

}  // namespace turnstile::explorer
