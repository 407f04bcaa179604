#include "model/lanes/pending_copies.h"

#include <cstring>

#include "model/lanes/columns.h"

namespace turnstile::model::lanes {

void PendingCopies::Copy::mark(uint8_t isPending) const {
  uint8_t* marks = view->pending.data();
  const uint32_t size = entry.access.size;
  if (entry.isContiguous) return void(std::memset(marks + offsets.front(), isPending, offsets.size() * size));
  withWord(size, [&](auto word) {
    for (const uint32_t offset : offsets) std::memset(marks + offset, isPending, sizeof word);
  });
}

void PendingCopies::clear() {
  copies_.clear();
  issuers_ = {};
}

void PendingCopies::requireUntouched(const View& view, std::span<const uint32_t> offsets, uint32_t size) const {
  if (copies_.empty() || view.pending.empty()) return;
  withWord(size, [&](auto marks) {
    decltype(marks) joined = 0;
    for (const uint32_t offset : offsets) {
      std::memcpy(&marks, &view.pending[offset], sizeof marks);
      joined |= marks;
    }
    declineUnless(joined == 0);
  });
}

// No byte is pending twice, so the size of shared memory bounds the list.
void PendingCopies::add(View& view, const Journal::Entry& entry, Selection lanes, const uint32_t* offsets) {
  view.pending.resize(view.size);
  copies_.push_back(
      {&view, entry, {lanes.begin(), lanes.end()}, {offsets, offsets + lanes.size()}, openGroup_, synchronizations_});
  copies_.back().mark(1);
  issuers_ |= LaneSet::of(lanes);
}

void PendingCopies::commit(const LaneSet& lanes) {
  declineUnless((issuers_ - lanes).isEmpty());
  ++openGroup_;
}

void PendingCopies::await(const LaneSet& lanes, uint64_t groupsLeft, Journal& journal) {
  declineUnless((issuers_ - lanes).isEmpty());
  for (; !copies_.empty() && copies_.front().group + groupsLeft < openGroup_; copies_.pop_front()) {
    const Copy& copy = copies_.front();
    copy.mark(0);
    if (copy.synchronizations != synchronizations_) journal.add(copy.entry, copy.lanes, copy.offsets.data());
  }
  if (copies_.empty()) issuers_ = {};
}

}  // namespace turnstile::model::lanes
