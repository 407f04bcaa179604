// Lets the search choose which store an atomic reads, and which stores come after its own.
//
// The StoreOrder knows which stores a thread may still see. This part knows the values. An update reads the store just
// before it, so nothing can be put in between without changing what it has read. That is allowed only where no thread
// could tell: the update's result is unused, and nobody has read a value that depends on it. The updates are then
// applied again. So an addition that a GPU sends off without waiting may arrive after a later flag, as on hardware.
#pragma once

#include "model/machine/memory/store_order.h"
#include "model/machine/scheduler.h"

namespace turnstile::model {

class StoreChooser : MachinePart {
 public:
  // While it lives, memory holds the store that was chosen, so the access is executed like any other.
  class Chosen {
   public:
    Chosen(StoreChooser& chooser, const AtomicAccess& access);
    ~Chosen();
    Chosen(const Chosen&) = delete;
    Chosen& operator=(const Chosen&) = delete;

    // If so, the instruction starts again once the search has chosen.
    [[nodiscard]] bool isPending() const { return !age_; }
    [[nodiscard]] bool isStale() const { return age_.value_or(0) != 0; }
    // Once it is known what the access writes, if anything, and before it acquires or releases.
    StorePositions place(std::optional<Value> written) { return order_ == nullptr ? StorePositions() : enter(written); }

   private:
    StorePositions enter(std::optional<Value> written);
    void show(const StoredValue& store);

    StoreChooser& chooser_;
    const AtomicAccess& access_;
    StoreOrder* order_ = nullptr;
    std::optional<uint32_t> age_ = 0;
    std::vector<StoredValue> visible_;
    std::vector<uint64_t> local_;
  };

  StoreChooser(const MachinePart& core, Scheduler& scheduler) : MachinePart(core), scheduler_(scheduler) {}

 private:
  std::optional<uint32_t> choose(StoreOrder& order, const AtomicAccess& access, std::span<const StoredValue> visible);
  std::vector<uint32_t> agesOf(StoreOrder& order, const AtomicAccess& access, std::span<const StoredValue> visible);
  std::optional<Value> writtenOver(const AtomicAccess& access, Value old);
  std::optional<std::vector<Value>> valuesFrom(Value written, Type type, std::span<const StoredValue> later);
  [[nodiscard]] Value convert(Value value, Type from, Type to) const;
  [[nodiscard]] std::vector<uint64_t> localStateOf(const Thread& thread) const;

  Scheduler& scheduler_;
};

}  // namespace turnstile::model
