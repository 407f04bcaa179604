// What each thread knows of the stores to each location, and which sequentially consistent fences it comes after.
//
// A thread's *view* gives the newest store to each location that it has read or written, or that happens before it.
// Coherence lets it read no older one. Views pass from thread to thread exactly as happens-before does, so they are
// kept as vector clocks in a HappensBefore of their own: a location or a fence takes the place of a thread, and the
// position of a store that of its time.
#pragma once

#include <optional>
#include <vector>

#include "explorer/races/happens_before.h"
#include "model/state/bytes.h"

namespace turnstile::explorer {

using View = VectorClock;

// Says what becomes of the numbers of locations, stores and fences. Those without a new one are dropped.
struct Renumbering {
  struct OfLocation {
    std::optional<uint32_t> index;
    uint32_t cut = 0;                // so many of its oldest stores go
    uint32_t inserted = UINT32_MAX;  // a new one gets this position

    [[nodiscard]] uint32_t positionOf(uint32_t old) const {
      return std::max(old + (old >= inserted ? 1 : 0), cut) - cut;
    }
  };
  Renumbering(size_t locationCount, size_t fenceCount);  // changes nothing

  std::vector<OfLocation> locations;
  std::vector<std::optional<uint32_t>> fences;
};

// The threads that an operation includes, in a form that outlasts its block.
struct Reach {
  static Reach of(const model::Thread& thread, model::Scope scope);
  static Reach load(model::ByteReader& in);
  void save(model::ByteWriter& out) const;
  // The narrowest scope that holds both threads.
  [[nodiscard]] model::Scope commonScope(const Reach& other) const;
  [[nodiscard]] bool meets(const Reach& other) const { return commonScope(other) <= std::min(scope, other.scope); }

  ThreadId block{};
  ThreadId cluster{};
  uint8_t device = 0;  // from 1; the host has 0
  model::Scope scope{};

  friend bool operator==(const Reach&, const Reach&) = default;
};

namespace views {

[[nodiscard]] View ofStore(uint32_t location, uint32_t position, Relation space);
[[nodiscard]] View ofFence(uint32_t fence, uint32_t spaces);
[[nodiscard]] uint32_t positionIn(const View& view, uint32_t location, Relation space);
[[nodiscard]] bool hasFence(const View& view, uint32_t fence, Relation space);
[[nodiscard]] View withoutLocation(const View& view, uint32_t location);
[[nodiscard]] View withoutFences(const View& view);
[[nodiscard]] bool includes(const View& view, const View& other);

// It also drops the times of real threads, which HappensBefore adds and nothing here asks about.
[[nodiscard]] View renumbered(const View& view, const Renumbering& numbers);
void save(const View& view, model::ByteWriter& out);
[[nodiscard]] View load(model::ByteReader& in);

}  // namespace views
}  // namespace turnstile::explorer
