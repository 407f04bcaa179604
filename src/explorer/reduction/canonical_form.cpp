#include "explorer/reduction/canonical_form.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "explorer/tuning.h"
#include "model/state/joins_ahead.h"

namespace turnstile::explorer {
namespace {

using model::Anonymity;
using model::Task;
using model::Thread;
using Kind = model::Component::Kind;
using Owner = AccessHistory::Fact::Owner;

// The main thread is like no other, since its end may end the program.
bool mayBeSymmetric(const Task& task) {
  return task.name->creator && task.name->threads.count <= tuning::maxSymmetricThreads && !task.hasUnstartedBlocks();
}

}  // namespace

void CanonicalForm::clear() {
  positions_.clear();
  entries_.clear();
}

void CanonicalForm::addPositions(const Task& task) {
  Anonymity& anonymity = workspace_->anonymity;
  const uint32_t width = task.shape().blockSize();
  const size_t first = positions_.size();
  for (uint32_t index = 0; index < task.name->threads.count; ++index) {
    const ThreadId thread = task.name->threads[index];
    positions_.push_back({thread, task.name->threads[index - (index % width)], &task});
    entries_.push_back({thread, workspace_->schedulingPoints.footprints().orbitOf(thread)});
  }
  for (const auto& block : task.blocks) {
    // A warp operation names lanes in its mask, so one thread that may reach one tells all the others apart.
    const auto asksForLanes = [&](const Thread& thread) { return anonymity.mayAsk(thread, Anonymity::WhichLanes); };
    const bool hasLanes = workspace_->options.allow.warpLockstep || std::ranges::any_of(block->threads, asksForLanes);
    for (const Thread& thread : block->threads) {
      Entry& entry = entries_[first + (size_t{block->index} * width) + thread.rank];
      entry.blob = execution_->store().blobOf({Kind::Thread, raw(thread.id)});
      // Pointers to private and shared objects say whose they are.
      entry.mayChangeRank = thread.privates.empty() && !hasLanes && !anonymity.mayAsk(thread, Anonymity::WhichRank);
      entry.mayChangeBlock =
          thread.privates.empty() && block->shared.empty() && !anonymity.mayAsk(thread, Anonymity::WhichBlock);
    }
  }
}

std::optional<uint32_t> CanonicalForm::positionOf(ThreadId thread) const {
  const auto found = std::ranges::lower_bound(positions_, thread, {}, &Position::thread);
  if (found == positions_.end() || found->thread != thread) return std::nullopt;
  return static_cast<uint32_t>(found - positions_.begin());
}

// Visits each set of units that may be permuted. A unit is a thread or a block: `width` positions from the one given.
template <typename Visit>
void CanonicalForm::forEachPermutable(Visit visit) const {
  std::array<std::vector<uint32_t>, 3> spawned;  // on the host and on each device
  for (uint32_t first = 0; first < positions_.size(); first += positions_[first].task->name->threads.count) {
    const model::TaskShape& shape = positions_[first].task->shape();
    const uint32_t width = shape.blockSize();
    std::vector<uint32_t> blocks;
    for (uint32_t block = first; block < first + (shape.blockCount() * width); block += width) {
      if (std::ranges::all_of(std::span(entries_).subspan(block, width), &Entry::mayChangeBlock))
        (shape.isGrid ? blocks : spawned[shape.onDevice ? 1 + shape.device : 0]).push_back(block);
      std::vector<uint32_t> threads;
      for (uint32_t position = block; width > 1 && position < block + width; ++position) {
        if (entries_[position].mayChangeRank) threads.push_back(position);
      }
      if (threads.size() > 1) visit(std::move(threads), 1U);
    }
    if (blocks.size() > 1) visit(std::move(blocks), width);
  }
  for (std::vector<uint32_t>& tasks : spawned) {
    if (tasks.size() > 1) visit(std::move(tasks), 1U);
  }
}

bool CanonicalForm::findOrbits(std::span<const Task* const> newTasks) {
  const auto isNew = [&](const Task* task) { return std::ranges::find(newTasks, task) != newTasks.end(); };
  clear();
  for (const auto& task : execution_->state().tasks) {
    if (mayBeSymmetric(*task) && (!task->shape().isGrid || isNew(task.get()))) addPositions(*task);
  }
  bool hasFound = false;
  forEachPermutable([&](const std::vector<uint32_t>& units, uint32_t width) {
    std::map<std::vector<BlobTable::Id>, std::vector<uint32_t>> byContents;
    for (const uint32_t unit : units) {
      const std::span<const Entry> members = std::span(entries_).subspan(unit, width);
      std::vector<BlobTable::Id> blobs;
      for (const Entry& member : members) blobs.push_back(member.blob);
      const auto isLive = [&](const Entry& member) {
        return member.blob != 0 &&
               model::Snapshots::statusIn(execution_->store().bytesOf(member.blob)) != model::Status::Done;
      };
      if (std::ranges::any_of(members, isLive)) byContents[blobs].push_back(unit);
    }
    for (const auto& [blobs, equalUnits] : byContents) {
      if (equalUnits.size() < 2 ||
          std::ranges::none_of(equalUnits, [&](uint32_t unit) { return isNew(positions_[unit].task); }))
        continue;
      hasFound = true;
      for (uint32_t rank = 0; rank < width; ++rank) {
        std::vector<ThreadId> threads;
        for (const uint32_t unit : equalUnits) threads.push_back(positions_[unit + rank].thread);
        workspace_->schedulingPoints.footprints().unite(threads);
      }
    }
  });
  return hasFound;
}

// A counting barrier lists some of its arrivals by name, so those threads must stay in place.
void CanonicalForm::pinBarrierMembers() {
  for (const auto& [counter, barrier] : execution_->state().barriers) {
    for (const ThreadId member : barrier.arrivedOnce) {
      if (const std::optional<uint32_t> position = positionOf(member))
        entries_[*position].mayChangeRank = entries_[*position].mayChangeBlock = false;
    }
  }
}

// Task handles are not renamed. So a task may move only if each thread that may use a handle is about to join it
// anyway.
void CanonicalForm::pinAwaitedTasks() {
  if (std::ranges::all_of(positions_, [](const Position& position) { return position.task->shape().isGrid; })) return;
  execution_->state().forEachThread([&](const Thread& watcher) {
    if (!workspace_->anonymity.mayAsk(watcher, Anonymity::WhoHasFinished)) return;
    const std::vector<ThreadId> joined = joinsAhead(watcher, execution_->state(), workspace_->code);
    for (size_t index = 0; index < positions_.size(); ++index) {
      const Position& position = positions_[index];
      if (!position.task->shape().isGrid &&
          (position.thread == watcher.id || !std::ranges::binary_search(joined, position.thread)))
        entries_[index].mayChangeBlock = false;
    }
  });
}

// Colour refinement: the second round tells threads apart by the threads that their history mentions.
void CanonicalForm::hashHistories() {
  for (int round = 0; round < 2 && !facts_.empty(); ++round) {
    const std::vector<Entry> before = entries_;
    const auto traitOf = [&](std::optional<uint32_t> position, ThreadId thread) {
      return position ? scatter(before[*position].historyHash + before[*position].blob) : raw(thread);
    };
    for (const AccessHistory::Fact& fact : facts_) {
      uint64_t hash = 1;
      for (const uint64_t word : fact.words) hash = scatter(hash + word);
      const std::optional<uint32_t> subject = positionOf(fact.subject);
      const std::optional<uint32_t> owner = fact.kind == Owner::None ? std::nullopt : positionOf(fact.owner);
      // The history names a block or a task by its first thread. All their threads share such a fact, or the first
      // would seem to differ from the others.
      const uint32_t owners = !owner                      ? 0
                              : fact.kind == Owner::Block ? positions_[*owner].task->shape().blockSize()
                              : fact.kind == Owner::Task  ? positions_[*owner].task->name->threads.count
                                                          : 1;
      if (subject) entries_[*subject].historyHash += scatter(hash + (owners > 1 ? 0 : traitOf(owner, fact.owner)));
      if (!owner) continue;
      const uint64_t share = scatter(~hash + traitOf(subject, fact.subject));
      for (Entry& each : std::span(entries_).subspan(*owner, owners)) each.historyHash += share;
    }
  }
}

void CanonicalForm::arrange(std::vector<uint32_t> units, uint32_t width) {
  const auto sortBy = [&](auto trait) {
    std::ranges::stable_sort(units, [&](uint32_t one, uint32_t other) {
      const std::span<const Entry> all = entries_;
      return std::ranges::lexicographical_compare(all.subspan(one, width), all.subspan(other, width), {}, trait, trait);
    });
  };
  sortBy(&Entry::orbit);
  const std::vector<uint32_t> places = units;
  sortBy([](const Entry& each) { return std::pair(each.blob, each.historyHash); });
  sortBy(&Entry::orbit);
  std::vector<Entry> sorted;
  for (const uint32_t unit : units) sorted.insert(sorted.end(), &entries_[unit], &entries_[unit] + width);
  for (size_t index = 0; index < places.size(); ++index)
    std::copy_n(&sorted[index * width], width, &entries_[places[index]]);
}

void CanonicalForm::writeFacts(model::ByteWriter& out) {
  for (uint32_t index = 0; index < positions_.size(); ++index)
    positions_[positionOf(entries_[index].thread).value_or(0)].goesTo = index;
  const auto rename = [&](ThreadId& thread, Owner kind) {
    const std::optional<uint32_t> from = kind == Owner::None ? std::nullopt : positionOf(thread);
    if (!from) return;
    const Position& to = positions_[positions_[*from].goesTo];
    thread = kind == Owner::Thread ? to.thread : kind == Owner::Block ? to.firstOfBlock : to.task->name->threads.first;
  };
  for (AccessHistory::Fact& fact : facts_) {
    rename(fact.subject, Owner::Thread);
    rename(fact.owner, fact.kind);
  }
  std::ranges::sort(facts_);
  const AccessHistory::Fact* before = nullptr;
  for (const AccessHistory::Fact& fact : facts_) {
    const bool repeats =
        before != nullptr && before->words == fact.words && before->kind == fact.kind && before->owner == fact.owner;
    before = &fact;
    out.put((2 * uint64_t{raw(fact.subject)}) + (repeats ? 1 : 0));
    if (repeats) continue;
    for (const uint64_t word : fact.words) out.put(word);
    out.put(fact.kind);
    out.put(fact.owner);
  }
}

bool CanonicalForm::describe(model::ByteWriter& out, BlobTable& parts) {
  clear();
  for (const auto& task : execution_->state().tasks) {
    if (mayBeSymmetric(*task) && workspace_->schedulingPoints.footprints().hasOrbit(task->name->threads))
      addPositions(*task);
  }
  pinBarrierMembers();
  pinAwaitedTasks();
  bool canPermute = false;
  forEachPermutable([&](const std::vector<uint32_t>& /*units*/, uint32_t /*width*/) { canPermute = true; });
  if (!canPermute) return false;
  execution_->accessHistory().list(execution_->state(), facts_);
  hashHistories();
  forEachPermutable([&](std::vector<uint32_t> units, uint32_t width) { arrange(std::move(units), width); });

  StateStore& store = execution_->store();
  out.clear();
  store.saveOutline(out);
  const BlobTable::Id outline = parts.intern(out.bytes());
  out.clear();
  if (!facts_.empty()) writeFacts(out);
  const BlobTable::Id accessHistory = parts.intern(out.bytes());
  out.clear();
  out.put(outline);
  out.put(accessHistory);
  out.put(positions_.size());
  for (size_t index = 0; index < positions_.size(); ++index) {
    out.put(positions_[index].thread);
    out.put(entries_[index].blob);
  }
  for (size_t index = 0; index < store.varying().size(); ++index) {
    const model::Component component = store.varying()[index];
    const bool isLeft =
        component.kind == Kind::Object || (component.kind == Kind::Thread && !positionOf(ThreadId{component.id}));
    if (!isLeft || store.valueOf(component) == 0) continue;
    out.put(index);
    out.put(store.valueOf(component));
  }
  return true;
}

}  // namespace turnstile::explorer
