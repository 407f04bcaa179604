// The asynchronous copies into shared memory that a block has issued and not yet waited for.
//
// A copy's bytes are written at once. That is right if nothing touches them before the wait, not even the issuing lane,
// so any such access declines the block. The write counts as its lane's at the issue and again at the wait, which makes
// it conflict with all the accesses of other lanes that no barrier separates from both.
#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "model/lanes/effects.h"
#include "model/lanes/view.h"

namespace turnstile::model::lanes {

// Every method may throw Declined.
class PendingCopies {
 public:
  void clear();
  [[nodiscard]] bool isEmpty() const { return copies_.empty(); }

  void requireUntouched(const View& view, std::span<const uint32_t> offsets, uint32_t size) const;
  void add(View& view, const Journal::Entry& entry, Selection lanes, const uint32_t* offsets);
  void noteSynchronization() { ++synchronizations_; }
  // Groups are counted for the whole block, so these two must be executed by all the lanes that have a pending copy.
  void commit(const LaneSet& lanes);
  void await(const LaneSet& lanes, uint64_t groupsLeft, Journal& journal);

 private:
  struct Copy {
    View* view = nullptr;
    Journal::Entry entry;
    std::vector<Lane> lanes;
    std::vector<uint32_t> offsets;
    uint64_t group = 0;
    uint64_t synchronizations = 0;  // before it

    void mark(uint8_t isPending) const;
  };

  std::deque<Copy> copies_;  // the oldest first
  LaneSet issuers_;
  uint64_t openGroup_ = 0;
  uint64_t synchronizations_ = 0;
};

}  // namespace turnstile::model::lanes
