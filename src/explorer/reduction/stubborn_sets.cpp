#include "explorer/reduction/stubborn_sets.h"

#include <algorithm>
#include <set>

#include "model/state/pointer.h"

namespace turnstile::explorer {

using model::Status;
using model::Thread;

StubbornSets::Set StubbornSets::open(const EnabledThreads& enabled) {
  const auto begin = static_cast<uint32_t>(entries_.size());
  for (const auto& [thread, isPreempted] : enabled.choosable) entries_.push_back({thread, Role::Outsider, isPreempted});
  const auto count = static_cast<uint32_t>(entries_.size() - begin);
  return {begin, count, count, count};
}

// A preempted thread may count for ever without repeating a state, so the others go first.
std::optional<ThreadId> StubbornSets::next(Set& set) {
  Entry* const entries = entries_.data() + set.begin;
  if (!hasWaiting(set)) return std::nullopt;
  Entry* chosen = entries + set.cursor;
  for (Entry* other = chosen; chosen->isPreempted && other != entries + set.count; ++other) {
    if (other->role == Role::Waiting && !other->isPreempted) chosen = other;
  }
  chosen->role = Role::Tried;
  return chosen->thread;
}

std::vector<ThreadId> StubbornSets::threadsOf(const Set& set) const {
  std::vector<ThreadId> threads;
  for (const Entry& entry : std::span(entries_).subspan(set.begin, set.count)) threads.push_back(entry.thread);
  return threads;
}

void StubbornSets::admit(Set& set, Entry& entry) {
  if (entry.role != Role::Outsider) return;
  entry.role = Role::Waiting;
  --set.outsiders;
  set.cursor = std::min(set.cursor, static_cast<uint32_t>(&entry - entries_.data()) - set.begin);
}

void StubbornSets::admitOne(Set& set) {
  const auto rank = [](const Entry& entry) { return std::pair(entry.role != Role::Outsider, entry.isPreempted); };
  admit(set, *std::ranges::min_element(std::span(entries_).subspan(set.begin, set.count), {}, rank));
}

void StubbornSets::admitAll(Set& set) {
  entries_.resize(set.begin + set.count);
  for (uint32_t i = set.begin; set.outsiders != 0; ++i) admit(set, entries_[i]);
}

StubbornSets::Entry* StubbornSets::find(const Set& set, ThreadId thread) {
  const std::span<Entry> choosable = std::span(entries_).subspan(set.begin, set.count);
  const auto found = std::ranges::lower_bound(choosable, thread, {}, &Entry::thread);
  return found != choosable.end() && found->thread == thread ? &*found : nullptr;
}

void StubbornSets::admitThread(Set& set, ThreadId other) {
  if (Entry* entry = find(set, other)) return admit(set, *entry);
  entries_.push_back({other});
}

void StubbornSets::admitEnablers(Set& set, const model::State& state) {
  std::vector<ThreadId> conflicting;
  for (; hasBlocked(set); entries_.pop_back()) conflicting.push_back(entries_.back().thread);
  std::set<ThreadId> seen;
  while (!conflicting.empty() && set.outsiders != 0) {
    const ThreadId other = conflicting.back();
    conflicting.pop_back();
    if (Entry* entry = find(set, other)) {
      admit(set, *entry);
    } else if (seen.insert(other).second && !addEnablers(set, other, state, conflicting)) {
      admitAll(set);
    }
  }
}

// The wait ends only after every thread that has not arrived has moved, so any one of them will do. The best is one
// that is a member already.
template <typename Blocks>
void StubbornSets::addOneOf(const Set& set, const Blocks& blocks, Status arrived, std::vector<ThreadId>& enablers) {
  const Thread* best = nullptr;
  for (const auto& block : blocks) {
    for (const Thread& thread : block->threads) {
      if (thread.status == arrived || thread.status == Status::Done) continue;
      const Entry* entry = isChoosable(thread.status) ? find(set, thread.id) : nullptr;
      if (entry != nullptr && entry->role != Role::Outsider) return;
      if (best == nullptr || (entry != nullptr && !isChoosable(best->status))) best = &thread;
    }
  }
  if (best != nullptr) enablers.push_back(best->id);
}

bool StubbornSets::addEnablers(const Set& set, ThreadId blocked, const model::State& state,
                               std::vector<ThreadId>& enablers) {
  const Thread* thread = state.findThread(blocked);
  switch (thread == nullptr ? Status::Done : thread->status) {
    case Status::Done: addCreators(blocked, state, enablers); return true;
    case Status::Stopped:
    case Status::Guarded: return true;
    case Status::Joining: {
      const model::Task* task = state.findTask(state.findObject(model::namedObjectOf(thread->awaited))->users.first);
      addOneOf(set, task->blocks, Status::Done, enablers);
      return true;
    }
    case Status::AtBarrier: {
      const auto scope = code_->instructions()[thread->pc].as<model::Scope>();
      addOneOf(set, thread->block->task->groupOf(thread->block->index, scope), Status::AtBarrier, enablers);
      return true;
    }
    case Status::AtWarp:
    case Status::InLockstep:
      if (code_->instructions()[thread->pc].isCollective()) return false;
      for (const Thread& lane : thread->block->threads) {
        const uint32_t warpSize = thread->block->task->shape().warpSizeOr(code_->program().rules.warpSize);
        if (lane.rank / warpSize == thread->rank / warpSize && lane.status != Status::Done) enablers.push_back(lane.id);
      }
      return true;
    default: return false;
  }
}

// A thread that has finished or has not started moves only if one of its ancestors starts it.
void StubbornSets::addCreators(ThreadId absent, const model::State& state, std::vector<ThreadId>& enablers) {
  for (std::optional<ThreadId> id = names_->taskOf(absent).creator; id; id = names_->taskOf(*id).creator) {
    const Thread* creator = state.findThread(*id);
    if (creator == nullptr || creator->status == Status::Done) continue;
    bool mayCreate = code_->mayStartTasks(creator->pc);
    for (const model::Caller& caller : creator->callers) mayCreate |= code_->mayStartTasks(caller.pc + 1);
    if (mayCreate) enablers.push_back(*id);
  }
}

}  // namespace turnstile::explorer
