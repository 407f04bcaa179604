// Threads may loop for ever without reaching a scheduling point, and the search would then never get a state to match.
// Brent's cycle detection finds such loops: the state of each turn whose number is a power of two is marked, and
// compared with those that follow. Hashes only decide when to compare; a cycle needs equal state keys.
//
// A key costs a copy of every object that has changed, and the store keeps it. So a state is saved only if its
// registers repeat, and then its large objects too. Otherwise a loop that fills an array would store it in every turn.
#pragma once

#include <cstdint>
#include <optional>

#include "explorer/store/state_key.h"

namespace turnstile::explorer {

class Execution;

class LoopDetector {
 public:
  explicit LoopDetector(Execution& execution);

  // To be called before each turn.
  bool hasComeBack();

 private:
  bool largeObjectsRepeat();

  Execution* execution_;
  uint64_t firstStep_;
  uint64_t turns_ = 0;
  // Since the last mark.
  uint64_t registers_ = 0;
  std::optional<uint64_t> largeObjects_;
  std::optional<StateKey> state_;
  uint64_t hashes_ = 0;
};

}  // namespace turnstile::explorer
