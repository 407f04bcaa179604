// Saves the state of an execution and brings it back, at a cost that follows what has changed.
//
// A state has components: each thread, each object, the access history, and the skeleton, which says what exists. Each
// is serialised and interned as a blob, as in SPIN's collapse compression, and a StateTree folds the blobs' numbers
// into one key. Blobs are compared in full, so unlike a fingerprint a key never stands for two states.
#pragma once

#include <array>
#include <vector>

#include "explorer/races/access_history.h"
#include "explorer/store/blob_table.h"
#include "explorer/store/state_tree.h"
#include "model/state/snapshot.h"

namespace turnstile::explorer {

class WeakMemory;

// A component gets a slot in the tree when it first differs from the first state saved.
class StateStore {
 public:
  StateStore(model::State& state, AccessHistory& accessHistory, model::Code& code, const model::Names& names,
             model::Listener& listener)
      : state_(&state), history_(&accessHistory), listener_(&listener), snapshots_(state, code, names) {}

  // It is saved with the history, which it marks as changed.
  void include(WeakMemory* weakMemory) { weakMemory_ = weakMemory; }

  StateKey save();
  void load(StateKey key);
  // The slots that the last `save` changed.
  [[nodiscard]] std::span<const StateTree::Write> lastWrites() const { return writes_; }

  // The execution's skeleton, less what its threads' blobs say too. A canonical form can reorder those.
  void saveOutline(model::ByteWriter& out) const { snapshots_.saveOutline(out); }

  // If the last `save` came straight from `from` and changed only the history, it counts as having changed nothing.
  bool undoIfOnlyHistory(StateKey from);

  // Makes `valueOf`, `blobOf` and `keyAfter` refer to a saved state without loading it, until the next save or load.
  void lookAt(StateKey key) {
    if (std::exchange(lookingAt_, key) != key) tree_.moveTo(key);
  }
  [[nodiscard]] model::Component componentAt(StateTree::Slot slot) const { return components_[slot]; }
  // Equal for equal contents of one component.
  [[nodiscard]] uint32_t valueOf(model::Component component) const {
    const std::vector<Entry>& entries = entries_[raw(component.kind)];
    return component.id < entries.size() ? tree_.at(entries[component.id].slot) : 0;
  }
  void prepare(StateTree::Update& writes) { tree_.prepare(writes); }
  StateKey keyAfter(const StateTree::Update& prepared) { return tree_.keyAfter(prepared); }

  // The components that have differed from the first state saved, in the order in which they first did.
  [[nodiscard]] std::span<const model::Component> varying() const { return varying_; }
  [[nodiscard]] BlobTable::Id firstBlobOf(model::Component varying) const {
    return entries_[raw(varying.kind)][varying.id].first;
  }
  [[nodiscard]] BlobTable::Id blobOf(model::Component varying) const {
    return valueOf(varying) == 0 ? firstBlobOf(varying) : valueOf(varying);
  }
  [[nodiscard]] model::Bytes bytesOf(BlobTable::Id blob) const { return blobs_.bytesOf(blob); }
  BlobTable::Id intern(model::Bytes bytes) { return blobs_.intern(bytes); }
  // Of the state whose varying components have these blobs.
  StateKey keyOf(std::span<const BlobTable::Id> blobs);

 private:
  static constexpr StateTree::Slot noSlot = UINT32_MAX;
  struct Entry {
    BlobTable::Id first = BlobTable::empty;  // the tree holds zero in its place
    StateTree::Slot slot = noSlot;
  };

  void takeChanges();
  Entry& entryOf(model::Component component);
  StateTree::Slot newSlot(model::Component component);
  void record(model::Component component, BlobTable::Id blob);
  void loadComponent(model::Component component);

  model::State* state_;
  AccessHistory* history_;
  WeakMemory* weakMemory_ = nullptr;
  model::Listener* listener_;
  model::Snapshots snapshots_;
  BlobTable blobs_;
  StateTree tree_;
  bool hasSaved_ = false;
  StateKey base_{};      // the execution's state, but for its changes
  StateKey previous_{};  // the base before the last `save`
  StateKey lookingAt_{};
  std::vector<StateTree::Write> writes_;
  std::array<std::vector<Entry>, 4> entries_;  // by kind and id
  std::vector<model::Component> components_;   // by slot
  std::vector<model::Component> varying_;
  std::array<uint32_t, 4> slotsOfKind_{};
  std::array<uint32_t, 4> slotsInQuarter_{};

  std::vector<model::Component> changes_;
  std::vector<StateTree::Slot> changedSlots_;
  model::ByteWriter writer_;
};

}  // namespace turnstile::explorer
