// The conflict rule: what it means when two threads access a common byte and nothing orders them. The access history,
// the lanes and the two-thread proof each find such pairs in their own way, and all ask `conflictBetween`.
//
// Two atomics do not race if they have one size and the scope of each includes the other's thread. PTX calls such a
// pair morally strong (Lustig, Sahasrabuddhe and Giroux, "A Formal Analysis of the NVIDIA PTX Memory Consistency
// Model").
#pragma once

#include <cstdint>

#include "model/machine/monitor.h"

namespace turnstile::model {

constexpr bool onlyReads(AccessKind kind) { return kind == AccessKind::Read || kind == AccessKind::AtomicRead; }
constexpr bool isAtomic(AccessKind kind) { return kind >= AccessKind::AtomicRead && kind <= AccessKind::Commuting; }

// All that the rule asks about one access.
struct AccessMode {
  AccessKind kind = AccessKind::Read;
  uint8_t commutingClass = 0;
  uint8_t atomicSize = 0;      // zero for a plain access. Atomics are aligned, so two of one size overlap in full.
  Scope scope = Scope::Block;  // of an atomic

  friend auto operator<=>(const AccessMode&, const AccessMode&) = default;
};

constexpr AccessMode modeOf(const Access& access) {
  if (!isAtomic(access.kind)) return {access.kind};
  return {access.kind, access.commutingClass, access.width != 0 ? access.width : static_cast<uint8_t>(access.size),
          access.scope};
}

enum class Conflict : uint8_t {
  None,                 // no thread can tell which came first
  Coherent,             // no race, but their order may matter
  RaceUnlessSameValue,  // which excuses it only under Allowances::sameValueWrites
  Race,
};

// `common` is the narrowest scope that holds both threads. A wider one never gives a milder answer, so a caller that
// does not know where the threads are may pass the widest that is possible.
constexpr Conflict conflictBetween(AccessMode one, AccessMode other, Scope common) {
  if (onlyReads(one.kind) && onlyReads(other.kind)) return Conflict::None;
  if (one.kind == AccessKind::Write && other.kind == AccessKind::Write) return Conflict::RaceUnlessSameValue;
  if (one.atomicSize == 0 || one.atomicSize != other.atomicSize || one.scope < common || other.scope < common)
    return Conflict::Race;
  const bool commute = one.kind == AccessKind::Commuting && other.kind == AccessKind::Commuting &&
                       one.commutingClass == other.commutingClass;
  return commute ? Conflict::None : Conflict::Coherent;
}

// The threads that a scope includes, for a thread of this block. From a device on, they are no range, so it gives all.
inline ThreadRange threadsWithin(Scope scope, const Block& block) {
  if (scope == Scope::Block) return block.range;
  return scope == Scope::Cluster ? block.cluster() : ThreadRange{ThreadId{}, UINT32_MAX};
}

// The narrowest scope that can hold two threads that may be in any blocks.
constexpr Scope commonScope(bool areOnOneDevice) { return areOnOneDevice ? Scope::Device : Scope::System; }

// The narrowest scope that holds a thread of the block and another thread.
inline Scope commonScope(const Block& block, ThreadId other, bool areOnOneDevice) {
  for (uint8_t scope = 0; scope < raw(Scope::Device); ++scope) {
    if (threadsWithin(Scope{scope}, block).contains(other)) return Scope{scope};
  }
  return commonScope(areOnOneDevice);
}

}  // namespace turnstile::model
