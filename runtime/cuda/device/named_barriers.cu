// Barriers for some of a block's warps. The lanes of a warp gather, and the lowest of them arrives for all.
#include <model/warps.h>

using namespace __cudart;

namespace {

constexpr unsigned barrierCount = 16;
constexpr unsigned lanesPerWarp = 32;  // wherever there is PTX
constexpr unsigned maxThreads = 1024;

struct Tally {
  unsigned arrived;
  unsigned votes[2];  // by the parity of the phase
};

// Each warp adds this to the votes, so that they also say how many have voted.
constexpr unsigned oneVoter = 1 << 16;

__shared__ __TS_ZEROED unsigned long namedBarriers[barrierCount];
__shared__ __TS_ZEROED unsigned long tileBarriers[maxThreads / lanesPerWarp];
__shared__ __TS_ZEROED Tally tallies[barrierCount];

// Gives the lane that acts for the warp.
__TURNSTILE_DEVICE unsigned gather() {
  __ts_warp_sync(allLanes());
  return __builtin_ctzll(ballot(allLanes(), Vote::Ballot, 1));
}

// Gives the number of threads that the barrier waits for. `site` tells aligned instructions apart, and is 0 for others.
__TURNSTILE_DEVICE unsigned participants(unsigned id, unsigned count, unsigned site) {
  __ts_check(id < barrierCount, __TS_API_MISUSE, "a block has barriers 0 to 15, but this is number %d", id);
  __ts_check(count % lanesPerWarp == 0, __TS_API_MISUSE, "barrier %d counts whole warps, but is given %d threads", id,
             count);
  int agreed;
  __match_all_sync(allLanes(), (uint64_t(site) * barrierCount + id) << 32 | count, &agreed);
  __ts_check(agreed, __TS_BARRIER_DIVERGENCE,
             "the lanes of a warp name different barriers or counts, or split between aligned instructions");
  return count != 0 ? count : (threadsInBlock() + lanesPerWarp - 1) / lanesPerWarp * lanesPerWarp;
}

// Barrier 0 is also that of __syncthreads.
__TURNSTILE_DEVICE unsigned long arriveForWarp(unsigned id, unsigned threads) {
  if (id == 0)
    return __ts_arrive_as(__TS_ARRIVE_AT_BLOCK_BARRIER, __TS_SCOPE_BLOCK, namedBarriers, threads, lanesPerWarp);
  return __ts_arrive_as(__TS_ARRIVE_ONCE, __TS_SCOPE_BLOCK, &namedBarriers[id], threads, lanesPerWarp);
}

// The wait must follow its arrival directly, or the warp could miss a phase in between.
template <int arrival>
__TURNSTILE_DEVICE void meet(unsigned long* counter, unsigned threads) {
  if (lane() == gather())
    __ts_await_phase(counter, __ts_arrive_as(arrival, __TS_SCOPE_BLOCK, counter, threads, __ts_warp_size()));
  __ts_warp_sync(allLanes());
}

__TURNSTILE_DEVICE unsigned update(int operation, unsigned* target, unsigned value) {
  return __ts_atomic(operation, __TS_SCOPE_BLOCK, __TS_RELAXED, target, value, value);
}

}  // namespace

extern "C" __device__ void __ts_ptx_barrier_sync(unsigned id, unsigned count, unsigned site) {
  if (id == 0 && count == 0)
    return site != 0 ? __ts_barrier(__TS_SCOPE_BLOCK, __TS_FENCE_ALL) : __ts_unaligned_barrier();
  const unsigned threads = participants(id, count, site);
  id == 0 ? meet<__TS_ARRIVE_AT_BLOCK_BARRIER>(namedBarriers, threads)
          : meet<__TS_ARRIVE_ONCE>(&namedBarriers[id], threads);
}

extern "C" __device__ void __ts_ptx_barrier_arrive(unsigned id, unsigned count, unsigned site) {
  __ts_check(count != 0, __TS_API_MISUSE, "an arrival at barrier %d needs a count", id);
  const unsigned threads = participants(id, count, site);
  if (lane() == gather()) arriveForWarp(id, threads);
}

extern "C" __device__ unsigned __ts_ptx_barrier_popc(unsigned id, unsigned count, unsigned site, int vote) {
  if (id == 0 && count == 0) return __syncthreads_count(vote);
  const unsigned threads = participants(id, count, site);
  const unsigned leader = gather();
  unsigned votes = __popc(__ballot_sync(allLanes(), vote));
  if (lane() == leader) {
    Tally& tally = tallies[id];
    __ts_begin_atomic();
    const unsigned long phase = arriveForWarp(id, threads);
    if (update(__TS_INCREMENT_WRAP, &tally.arrived, threads / lanesPerWarp - 1) == 0)
      update(__TS_STORE, &tally.votes[phase], 0);
    update(__TS_ADD, &tally.votes[phase], votes + oneVoter);
    __ts_end_atomic();
    __ts_await_phase(&namedBarriers[id], phase);
    // The votes were added after the arrivals, so only a load in an atomic section is sure to see them all.
    __ts_begin_atomic();
    const unsigned total = update(__TS_LOAD, &tally.votes[phase], 0);
    __ts_end_atomic();
    __ts_check(total / oneVoter == threads / lanesPerWarp, __TS_BARRIER_DIVERGENCE,
               "some warps come to barrier %d with a reduction, and others without", id);
    votes = total % oneVoter;
  }
  __ts_warp_sync(allLanes());
  return __shfl_sync(allLanes(), votes, leader);
}

extern "C" __device__ void __cudaSyncWideTile(unsigned size) {
  // The tiles of all sizes are numbered as the nodes of a binary tree.
  meet<__TS_ARRIVE>(&tileBarriers[(maxThreads + rankInBlock()) / size], size);
}
