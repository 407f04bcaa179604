// Loops that read a word, compute its next value, and try a compare-and-swap until one succeeds.
//
// The loop is executed on terms, for a thread that stands for all that enter it. If a failure leads to the state that a
// fresh read of the value found would have led to, the loop is one atomic update F of the word, or no update. It ends,
// since each failure means that another has ended. Whatever it leaves in registers that is not the same on all of its
// ways depends on the order. The word's final value does not, if Z3 shows that the F of any two threads commute, for
// operands in the ranges that occur. That also makes it harmless to leave the loop on a stale value.
#pragma once

#include <map>
#include <unordered_map>

#include "explorer/orders/context.h"

namespace turnstile::explorer::orders {

struct RetryLoop {
  uint32_t end = 0;  // where all of its ways come to
  size_t endDepth = 0;
  bool commutes = false;
  std::set<uint32_t> operands;         // the registers that it computes with
  std::map<uint32_t, bool> differing;  // at its end, in that frame: whether each is sure to be initialised
};

// By their first read. They hold for as long as the survey does.
using KnownRetryLoops = std::map<InstructionId, RetryLoop>;

class RetryLoops {
 public:
  RetryLoops(Context& context, KnownRetryLoops& known) : context_(context), known_(known) {}

  struct Entry {
    InstructionId read{};
    uint32_t era = 0;
    bool commutes = false;
  };
  // The thread is about to make the first read.
  const Entry& enter(const Thread& thread, uint32_t era);
  // Before each instruction of a thread of a launch.
  void step(const Thread& thread);
  [[nodiscard]] const Entry* entryOf(const Thread& thread) const;  // if it is in a loop

 private:
  Context& context_;
  KnownRetryLoops& known_;
  std::unordered_map<ThreadId, Entry> entries_;
};

}  // namespace turnstile::explorer::orders
