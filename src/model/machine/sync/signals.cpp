#include "model/machine/sync/signals.h"

#include <algorithm>

namespace turnstile::model {

void Signals::signal(Thread& thread) {
  if (code_.features().signals) {
    const auto [entry, isFirst] = state_.signals.try_emplace(thread.block->range.first, false);
    state_.skeletonChanged |= isFirst;
    monitor_.on(event::Signalled{thread, isFirst, entry->second});
    if (isFirst) wakeWaiters(*thread.block->task);
  }
  finish(thread);
}

void Signals::await(Thread& thread, const Object* handle) {
  thread.awaited = 0;
  if (handle == nullptr) return finish(thread);
  const Task* task = handle->freed ? nullptr : state_.findTask(handle->users.first);
  if (task != nullptr && !hasSignalled(*task)) {
    thread.awaited = pointerTo(handle->id);
    return scheduler_.block(thread, Status::AwaitingPhase);
  }
  const auto end = state_.signals.lower_bound(handle->users.end());
  for (auto entry = state_.signals.lower_bound(handle->users.first); entry != end; ++entry)
    state_.skeletonChanged |= !std::exchange(entry->second, true);
  monitor_.on(event::SignalAwaited{thread, handle->users});
  finish(thread);
}

bool Signals::forget(const Block& block) {
  const bool hasSignalled = state_.signals.erase(block.range.first) != 0;
  state_.skeletonChanged |= hasSignalled;
  return hasSignalled;
}

void Signals::wakeWaiters(const Task& task) {
  if (!code_.features().signals || !hasSignalled(task)) return;
  for (Thread* waiter : state_.waitersOn(pointerTo(task.shape().handle), Status::AwaitingPhase))
    scheduler_.wake(*waiter);
}

bool Signals::hasSignalled(const Task& task) const {
  return !task.hasUnstartedBlocks() && std::ranges::all_of(task.blocks, [&](const auto& block) {
    return state_.signals.contains(block->range.first) || (!block->isGrid && block->unfinished() == 0);
  });
}

}  // namespace turnstile::model
