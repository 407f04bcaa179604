// Makes and frees objects, and finds the one that a pointer means, or says what is wrong with it.
#pragma once

#include <cstdint>
#include <functional>

#include "model/state/describer.h"
#include "model/state/high_water_marks.h"
#include "model/state/pointer.h"
#include "model/state/state.h"

namespace turnstile::model {

// A private pointer carries the low bits of its thread's id, and a slot of that thread.
inline constexpr uint32_t privateSlotBits = 17;
inline constexpr uint32_t privateOwnerCount = 1U << 11;

constexpr uint32_t firstPrivateObject(ThreadId thread) {
  return privateObjectTag | (raw(thread) % privateOwnerCount) << privateSlotBits;
}

// Of a pointer that is known to lie in its object.
constexpr uint32_t offsetOf(uint64_t pointer) { return static_cast<uint32_t>(offsetPart(pointer)); }

struct Request {
  uint64_t pointer = 0;
  uint64_t size = 0;
  bool writes = false;
  bool privileged = false;
  uint32_t alignment = 1;

  [[nodiscard]] uint32_t offset() const { return offsetOf(pointer); }
};

// Opaque bits may hide its offset, but not its object.
inline bool mayBePointer(Value value) {
  return value.unknown <= UINT32_MAX && (isNamedPointer(value.bits) || isPrivatePointer(value.bits));
}

// Pinned memory is the host's, opened to the device.
inline bool isPinned(const Object& object, const Program& program) {
  return object.space == Space::Unified && program.variables[raw(object.variable)].space == Space::Host;
}

class Memory {
 public:
  // Gives an arbitrary buffer its contents, from an offset on.
  using Filler = std::function<void(Object& object, uint32_t from)>;
  // How many elements a buffer with a Variable::count is sure to have: exactly, if they are fewer than `wanted`.
  using Counter = std::function<uint64_t(const Variable& buffer, uint64_t wanted)>;

  Memory(const Program& program, Names& names, State& state, Filler filler, Counter counter, HighWaterMarks* marks);
  void fillArbitraryGlobals();
  // Then a huge subscript may be meant for a huge buffer.
  void expectHugeInputs() { hasHugeInputs_ = true; }

  // `namer` gives terms to the unnamed bytes of the element at an offset. It is called before they are accessed.
  void nameOnDemand(Filler namer) { namer_ = std::move(namer); }
  // Whether the bytes are sure to be equal.
  [[nodiscard]] bool haveSameContents(Object& one, Object& other) const;

  // Freed objects too.
  [[nodiscard]] Object* find(const Thread& thread, uint64_t pointer) const {
    if (isNamedPointer(pointer)) return state_->findObject(namedObjectOf(pointer));
    const uint32_t slot = objectPart(pointer) - firstPrivateObject(thread.id);
    return slot < thread.privates.size() ? thread.privates[slot].get() : nullptr;
  }
  // The same pointer without its aliases.
  [[nodiscard]] uint64_t forward(const Thread& thread, uint64_t pointer) const;
  // Pointers that differ only in their aliases are equal.
  [[nodiscard]] std::array<Value, 2> withoutAliases(const Thread& thread, std::array<Value, 2> values) const;
  [[nodiscard]] bool leadsThrough(const Thread& thread, uint64_t pointer, uint64_t alias) const;
  // Throws a Fault unless the thread may make this access.
  [[nodiscard]] Object& resolve(const Thread& thread, const Request& request) const;

  Object& makeNamed(const Thread& maker, Role role);
  uint64_t allocate(Thread& thread, VariableId variable, Lifetime lifetime, uint64_t size, InstructionId site);
  uint64_t makeAlias(Thread& thread, Alias alias);
  // `index` is that of a global, or the number of globals for the dynamic part.
  uint64_t sharedAddress(Block& block, uint32_t index, std::optional<uint64_t> size = {});
  // Likewise in the block of the thread's cluster that has this rank. If that has ended, the object is a freed one.
  uint64_t sharedAddressInCluster(Thread& thread, uint32_t rank, uint32_t index);
  void markFreed(Thread& thread, Object& object);
  // To be called when bytes that may be a pointer go into an object.
  void notePointerStored(Thread& thread, Object& into, bool mayBePrivate);

  // A freed object keeps its name while anything may point to it. These give up the other names.
  [[nodiscard]] uint64_t newlyFreed() const { return newlyFreed_; }
  [[nodiscard]] bool hasManyFreed() const {
    return newlyFreed_ > 1024 + (state_->objectCount / 2) + state_->liveThreads;
  }
  void collected() {
    newlyFreed_ = 0;
    searchedSlots_ = 0;
  }

 private:
  [[noreturn]] void explainInvalid(const Thread& thread, const Request& request, const Object* object) const;
  Object* follow(const Thread& thread, const Request& request) const;
  uint64_t grow(Object& object, const Request& request) const;
  Object& makeShared(ObjectId id, ThreadRange owners, uint32_t index);
  void initialize(Object& object, const Global& global) const;

  const Program* program_;
  Names* names_;
  State* state_;
  Describer describer_;
  Filler filler_;
  Filler namer_;
  Counter counter_;
  HighWaterMarks* marks_;
  uint64_t newlyFreed_ = 0;
  // This many slots of this thread are known to be taken.
  ThreadId searchedThread_{};
  uint32_t searchedSlots_ = 0;
  bool hasHugeInputs_ = false;
};

}  // namespace turnstile::model
