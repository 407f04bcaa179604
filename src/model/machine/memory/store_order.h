// What a Machine asks of a search that keeps older stores, so that an atomic can read one of them.
//
// The stores to a location form a sequence, and memory holds the last. The *age* of an access is the number of stores
// that it passes over: it reads the one before those, and what it writes comes before them.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "model/ir/program.h"
#include "model/state/state.h"

namespace turnstile::model {

struct AtomicAccess {
  const Thread& thread;
  const Object& object;
  uint32_t offset = 0;
  Type type;
  Ordering ordering;
  uint32_t spaces = fenceAll;  // that it orders
  AtomicOperation operation = AtomicOperation::Load;
  Value operand;
  Value expected;
  bool usesResult = false;
};

struct StoredValue {
  Value value;
  Type type;
  AtomicOperation operation = AtomicOperation::Store;
  // An update is blind if its result is unused. Only then is its operand kept, and whether another has read it.
  bool isBlind = false;
  bool isRead = false;
  Value operand;

  [[nodiscard]] bool isUpdate() const { return operation != AtomicOperation::Store; }
  // What an exchange leaves does not depend on the stores before it.
  void noteRead() { isRead = isBlind && operation != AtomicOperation::Exchange; }
};

// `Keeps` is an update that leaves the value as it is.
enum class AtomicEffect : uint8_t { Reads, Keeps, Writes };

// In the sequence of a location. Without a StoreOrder there is only position 0.
struct StorePositions {
  uint32_t read = 0;
  uint32_t written = 0;
};

class StoreOrder {
 public:
  // The thread's place and live registers, which tell whether it has got anywhere since an earlier read.
  using LocalState = std::span<const uint64_t>;

  virtual ~StoreOrder() = default;

  // The stores that coherence lets the access read, oldest first. `latest` is what memory holds.
  virtual std::vector<StoredValue> visibleTo(const AtomicAccess& access, Value latest) = 0;
  // Whether the orders and fences so far allow it too. Age 0 is always allowed.
  virtual bool allows(const AtomicAccess& access, uint32_t age, AtomicEffect effect, LocalState local) = 0;
  // `values` are what the access leaves, and then the new value of each store that it has passed over.
  virtual StorePositions place(const AtomicAccess& access, uint32_t age, AtomicEffect effect,
                               std::span<const Value> values, LocalState local) = 0;

  // An instruction may start again for other choices, so this one is part of the state until the access is placed.
  struct Choice {
    ThreadId thread{};
    bool isAsked = false;
    std::optional<uint32_t> age;
  };
  [[nodiscard]] virtual Choice choice() const = 0;
  virtual void setChoice(Choice choice) = 0;
};

}  // namespace turnstile::model
