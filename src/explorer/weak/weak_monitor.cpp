// What the ConflictMonitor does for weak memory.
#include "explorer/races/conflict_monitor.h"
#include "explorer/weak/step_watch.h"
#include "explorer/weak/weak_memory.h"

namespace turnstile::explorer {

ConflictMonitor::~ConflictMonitor() = default;

// Opaque data needs neither, since its atomics may give any value.
void ConflictMonitor::expectStaleReads(const model::Context& context) {
  if (!code_->features().hasWeakMemory || context.settings.data == model::Data::Opaque) return;
  if (schedulingPoints_->isWeak()) {
    weak_ = std::make_unique<WeakMemory>(context, *state_, history_, *listener_);
  } else if (!context.settings.tracing) {
    steps_ = std::make_unique<StepWatch>(*code_, *state_, schedulingPoints_->criticalCycles(),
                                         schedulingPoints_->followsSteps());
  }
}

model::StoreOrder* ConflictMonitor::storeOrder() { return weak_.get(); }

bool ConflictMonitor::keepsPointerTo(model::ObjectId object) const { return weak_ && weak_->keepsPointerTo(object); }

// Stubborn sets then know the move's access, whichever store it gets.
void ConflictMonitor::note(const event::StoreAsked& event) {
  const auto& [thread, object, offset, size, mayWrite] = event;
  const auto kind = mayWrite ? model::AccessKind::AtomicWrite : model::AccessKind::AtomicRead;
  noteFootprint(thread, object, {offset, size, kind}, true);
}

// The lanes keep no stores and no views.
bool ConflictMonitor::admitsUnderWeakMemory(const model::lanes::Effects& effects) const {
  return std::ranges::none_of(effects.journal.entries(), [&](const model::lanes::Journal::Entry& entry) {
    return isAtomic(entry.access.kind) || weak_->keepsStoresIn(entry.object->id);
  });
}

}  // namespace turnstile::explorer
