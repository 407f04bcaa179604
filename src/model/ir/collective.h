// An operation that all threads of a warp, or of several warps, execute as one, such as a matrix product. A front end
// gives its meaning as a function from the operands of all members to the results of all.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

namespace turnstile::model {

class CollectiveCall;

// The search calls it any number of times, so equal inputs and memory must give equal results.
struct Collective {
  std::string name;            // for reports, such as "mma.sync"
  uint32_t members = 32;       // consecutive threads, from a multiple of this on. It is a multiple of a warp.
  uint32_t uniformInputs = 0;  // so many of the first inputs are concrete, and must be equal in all members
  // If there are any, it is one of AsyncQueue::Products, and its results are so many words of 32 bits. Its last inputs
  // are their old values. Until its group is complete a result may be moved, or given to another such operation, and
  // any other use is a data race.
  uint32_t accumulators = 0;
  std::function<void(CollectiveCall&)> run;  // empty if the members only have to converge
};

}  // namespace turnstile::model
