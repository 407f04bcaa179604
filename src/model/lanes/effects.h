// What a block that has run from start to end has done, as far as the rest of the program can tell.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "model/lanes/lane_set.h"
#include "model/machine/monitor.h"

namespace turnstile::model::lanes {

// Accesses in the order of execution. Each is aligned to its size, which is at most 8.
class Journal {
 public:
  // One instruction on one object.
  struct Entry {
    Object* object = nullptr;  // null for the block's shared memory
    uint32_t view = 0;         // tells the objects of one block apart
    Access access;             // without an offset
    InstructionId instruction{};
    InstructionId site{};
    bool isContiguous = false;
    bool isRange = false;
    uint32_t count = 0;
    uint32_t firstOffset = 0;
    uint32_t firstLane = 0;
  };

  void add(Entry entry, Selection lanes, const uint32_t* offsets) {
    entry.isRange = isRange(lanes);
    entry.count = static_cast<uint32_t>(lanes.size());
    entry.firstOffset = static_cast<uint32_t>(offsets_.size());
    entry.firstLane = entry.isRange ? lanes.front() : static_cast<uint32_t>(lanes_.size());
    offsets_.insert(offsets_.end(), offsets, offsets + lanes.size());
    if (!entry.isRange) lanes_.insert(lanes_.end(), lanes.begin(), lanes.end());
    entries_.push_back(entry);
  }
  void clear() {
    entries_.clear();
    offsets_.clear();
    lanes_.clear();
  }

  [[nodiscard]] std::span<const Entry> entries() const { return entries_; }
  [[nodiscard]] std::span<const uint32_t> offsetsOf(const Entry& entry) const {
    return std::span(offsets_).subspan(entry.firstOffset, entry.count);
  }
  [[nodiscard]] Selection lanesOf(const Entry& entry) const {
    return (entry.isRange ? Selection(everyLane) : Selection(lanes_)).subspan(entry.firstLane, entry.count);
  }
  [[nodiscard]] size_t bytes() const {
    return (entries_.size() * sizeof(Entry)) + (offsets_.size() * sizeof(uint32_t));
  }

 private:
  std::vector<Entry> entries_;
  std::vector<uint32_t> offsets_;
  std::vector<Lane> lanes_;
};

// Stores or atomics, which take the next `count` offsets and operands.
struct Update {
  Object* object = nullptr;
  AtomicOperation operation = AtomicOperation::Store;
  Type type;
  uint32_t count = 0;
};

struct Effects {
  Journal journal;                      // of memory outside the block
  std::vector<Object*> readUnrecorded;  // their reads are not in it, as the Monitor has no use for them
  Journal readOnly;                     // what the block promises that its launch does not write
  std::vector<Update> updates;
  std::vector<uint32_t> offsets;
  std::vector<uint64_t> operands;
  std::vector<Object*> givenPointers;
  std::vector<uint32_t> sharedIndices;  // as for Memory::sharedAddress
  std::vector<std::pair<InstructionId, Arithmetic>> overflows;
  std::vector<std::pair<int, std::string>> output;  // with its stream
  size_t outputBytes = 0;
  bool skippedReleases = false;
  bool addsFractionsAtomically = false;
  bool dependsOnFusing = false;
  bool hasTakenLongTurn = false;  // the interpreter might have preempted a thread
  uint64_t steps = 0;

  void clear() {
    journal.clear();
    readUnrecorded.clear();
    readOnly.clear();
    updates.clear();
    offsets.clear();
    operands.clear();
    givenPointers.clear();
    sharedIndices.clear();
    overflows.clear();
    output.clear();
    hasTakenLongTurn = skippedReleases = addsFractionsAtomically = dependsOnFusing = false;
    steps = outputBytes = 0;
  }
  [[nodiscard]] size_t bytes() const {
    return outputBytes + journal.bytes() + readOnly.bytes() + (offsets.size() * (sizeof(uint32_t) + sizeof(uint64_t)));
  }
};

// Applies one operation to the words at the offsets, in order. Only a store may meet uninitialised bytes.
void applyUpdate(AtomicOperation operation, Type type, Contents::Raw bytes, std::span<const uint32_t> offsets,
                 const uint64_t* operands);

}  // namespace turnstile::model::lanes
