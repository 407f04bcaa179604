// What bulk and tensor copies have in common: how their completion is made known.
#pragma once

#include <stddef.h>
#include <turnstile/primitives.h>

#include "../common/limits.h"
#include "../common/tensor_map_layout.h"

// Combines each element of `from` with that of `to`, by a relaxed atomic of its own. `operation` is one of the
// engine's, where a minimum or maximum takes its sign from the type.
extern "C" void __cudaReduce(int operation, __cudart::ElementType type, void* to, const void* from, size_t bytes);

namespace __cudart {

// In place of the 16 bits that name the blocks of a multicast.
inline constexpr unsigned withoutMulticast = ~0U;

__TS_INLINE unsigned long rankOfBlockOf(const void* pointer) {
  return __ts_map_shared(__TS_TO_RANK, size_t(pointer), 0);
}

__TS_INLINE unsigned blocksInCluster() {
  return __ts_locate(__TS_CLUSTER_SIZE_X) * __ts_locate(__TS_CLUSTER_SIZE_Y) * __ts_locate(__TS_CLUSTER_SIZE_Z);
}

__TS_INLINE void requireSameBlock(const void* to, const void* barrier) {
  __ts_check(rankOfBlockOf(to) == rankOfBlockOf(barrier), __TS_API_MISUSE,
             "an asynchronous copy writes to the block of rank %d, but its barrier is in that of rank %d",
             rankOfBlockOf(to), rankOfBlockOf(barrier));
}

// A device issues a copy to global memory once for all the lanes that come to it together with equal operands, and
// CUTLASS leaves its stores to a whole warp. The lowest of those lanes stands for them.
template <class... Operands>
__TS_INLINE bool repeatsLowestLane(Operands... operands) {
  const unsigned long lanes = __ts_warp_arrived_mask();
  if (__builtin_popcountl(lanes) == 1) return false;
  const unsigned lowest = __builtin_ctzl(lanes);
  const bool areEqual = (... & (__ts_warp_shuffle(lanes, long(operands), lowest) == long(operands)));
  return __ts_locate(__TS_RANK) % lanesInWarp != lowest && areEqual;
}

// Ends what `__ts_issue` has begun for the barrier.
__TS_INLINE void completeBytes(const void* barrier, size_t bytes) {
  __ts_arrive_as(__TS_COMPLETE_BYTES, __TS_SCOPE_CLUSTER, barrier, 0, bytes);
  __ts_issue(__TS_SYNCHRONOUS, nullptr);
}

// Calls `write` with the destination in each of the `blocks`, as a transaction of that block's barrier.
template <class Write>
__TS_INLINE void transfer(char* to, const void* barrier, size_t bytes, unsigned blocks, Write write) {
  const bool isMulticast = blocks != withoutMulticast;
  if (isMulticast) {
    __ts_check(blocks >> blocksInCluster() == 0, __TS_API_MISUSE,
               "the mask 0x%x of a multicast names a block that a cluster of %d lacks", blocks, blocksInCluster());
  } else {
    requireSameBlock(to, barrier);
  }
  for (unsigned rest = isMulticast ? blocks : 1, rank = 0; rest != 0; rest >>= 1, ++rank) {
    if ((rest & 1) == 0) continue;
    if (isMulticast) {
      to = reinterpret_cast<char*>(__ts_map_shared(__TS_TO_BLOCK, size_t(to), rank));
      barrier = reinterpret_cast<void*>(__ts_map_shared(__TS_TO_BLOCK, size_t(barrier), rank));
    }
    __ts_issue(__TS_TRANSACTIONS, barrier);
    write(to);
    completeBytes(barrier, bytes);
  }
}

}  // namespace __cudart
