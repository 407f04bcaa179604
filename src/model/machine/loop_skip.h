// Takes one thread past iterations of a loop that are too many to run.
//
// The machine does not judge whether that is right. Only the two-thread proof makes a skip (proof/skipping.h), when it
// has shown that the thread goes round so often, and that the violation does not depend on what those iterations store.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/machine/data/sample.h"

namespace turnstile::model {

struct Thread;

// A skip is one of the given inputs of a sample, and so of a trace.
inline constexpr const char* skipInput = "iterations_skipped";

struct LoopSkip {
  struct Change {
    uint64_t index = 0;  // of a register
    uint64_t from = 0;
    uint64_t to = 0;
    bool isOffset = false;  // of a pointer
  };

  uint64_t iterations = 0;  // none if the thread never leaves the loop
  uint64_t head = 0;
  uint64_t site = 0;  // of the violation
  uint64_t rank = 0;
  std::vector<uint64_t> block;
  std::vector<Change> changes;

  // None if the sample has none, or one that does not fit the program.
  static std::optional<LoopSkip> of(const Sample& sample, const Program& program);
  // Numbers between blanks, of which the first is that of the iterations.
  [[nodiscard]] std::string text() const;
  // For a thread at the head. Does nothing unless it is the one, with the values to start from. May throw Fault.
  void apply(Thread& thread, const std::string& threadName) const;
};

}  // namespace turnstile::model
