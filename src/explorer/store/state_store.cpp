#include "explorer/store/state_store.h"

#include <algorithm>

#include "explorer/weak/weak_memory.h"

namespace turnstile::explorer {

using model::Component;

void StateStore::takeChanges() {
  snapshots_.takeChanges(changes_);
  if (history_->takeChanged()) changes_.push_back({Component::Kind::History, 0});
}

StateStore::Entry& StateStore::entryOf(Component component) {
  std::vector<Entry>& entries = entries_[raw(component.kind)];
  if (component.id >= entries.size()) entries.resize(size_t{component.id} + 1);
  return entries[component.id];
}

// The components of each kind are dealt evenly to the quarters of the tree. If one half held all the threads, it would
// be different in nearly every state.
StateTree::Slot StateStore::newSlot(Component component) {
  const uint32_t quarter = (slotsOfKind_[raw(component.kind)]++ + raw(component.kind)) % 4;
  const StateTree::Slot slot = quarter + (4 * slotsInQuarter_[quarter]++);
  if (slot >= components_.size()) components_.resize(slot + 1);
  components_[slot] = varying_.emplace_back(component);
  return slot;
}

void StateStore::record(Component component, BlobTable::Id blob) {
  Entry& entry = entryOf(component);
  if (!hasSaved_) entry.first = blob;
  if (entry.slot == noSlot) {
    if (blob == entry.first) return;
    entry.slot = newSlot(component);
  }
  const uint32_t value = blob == entry.first ? 0 : blob;
  if (value == tree_.at(entry.slot)) return;
  tree_.set(entry.slot, value);
  writes_.push_back({entry.slot, value});
}

StateKey StateStore::save() {
  lookAt(base_);
  writes_.clear();
  previous_ = base_;
  takeChanges();
  for (const Component component : changes_) {
    writer_.clear();
    // Its bytes and their marks go into the writer, and from there into the table.
    const model::Object* object =
        component.kind == Component::Kind::Object ? state_->findObject(model::ObjectId{component.id}) : nullptr;
    if (object != nullptr && object->contents.size() >= model::largeObjectBytes)
      listener_->aboutToUse(uint64_t{4} * object->contents.size());
    if (component.kind == Component::Kind::History) {
      if (weakMemory_ != nullptr) weakMemory_->save(writer_);
      history_->save(*state_, writer_);
    } else {
      snapshots_.save(component, writer_);
    }
    record(component, blobs_.intern(writer_.bytes()));
  }
  hasSaved_ = true;
  return base_ = lookingAt_ = tree_.key();
}

bool StateStore::undoIfOnlyHistory(StateKey from) {
  if (previous_ != from || writes_.size() != 1 || components_[writes_.front().slot].kind != Component::Kind::History)
    return false;
  writes_.clear();
  return true;
}

StateKey StateStore::keyOf(std::span<const BlobTable::Id> blobs) {
  for (size_t index = 0; index < blobs.size(); ++index) {
    const Entry& entry = entryOf(varying_[index]);
    tree_.set(entry.slot, blobs[index] == entry.first ? 0 : blobs[index]);
  }
  return lookingAt_ = tree_.key();
}

void StateStore::loadComponent(Component component) {
  const Entry& entry = entryOf(component);
  const uint32_t value = tree_.at(entry.slot);
  const model::Bytes bytes = blobs_.bytesOf(value == 0 ? entry.first : value);
  if (component.kind == Component::Kind::History) {
    history_->load(weakMemory_ != nullptr ? weakMemory_->load(bytes) : bytes);
  } else {
    snapshots_.load(component, bytes);
  }
}

void StateStore::load(StateKey key) {
  takeChanges();
  lookAt(base_);
  changedSlots_.clear();
  tree_.moveTo(key, &changedSlots_);
  base_ = lookingAt_ = key;
  for (const StateTree::Slot slot : changedSlots_) changes_.push_back(components_[slot]);
  if (history_->holdsMoreThanItSaved() && std::ranges::count(changes_, Component::Kind::History, &Component::kind) == 0)
    changes_.push_back({Component::Kind::History, 0});
  const auto isSkeleton = [](Component component) { return component.kind == Component::Kind::Skeleton; };
  if (std::ranges::any_of(changes_, isSkeleton)) loadComponent({});
  for (const Component component : changes_) {
    if (!isSkeleton(component)) loadComponent(component);
  }
  snapshots_.finishLoading();
}

}  // namespace turnstile::explorer
