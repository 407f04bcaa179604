#include "explorer/recording/pipeline_log.h"

#include <ranges>
#include <utility>

#include "explorer/tuning.h"

namespace turnstile::explorer {

using model::Arrival;
using model::AsyncOrder;
using model::AsyncQueue;

void PipelineLog::issue(model::ThreadId thread, AsyncQueue queue, bool reads, uint64_t step) {
  Queue& own = queues_[thread][queue];
  own.accesses.push_back({step, own.commits, reads});
  while (own.accesses.front().step + tuning::maxTimelineSteps < step) own.accesses.pop_front();
}

PipelineLog::Steps PipelineLog::order(model::ThreadId thread, AsyncOrder order, uint32_t groupsLeft) {
  Steps complete;
  if (order > AsyncOrder::AwaitProducts) return complete;
  const AsyncQueue queue = order <= AsyncOrder::AwaitCopies      ? AsyncQueue::Copies
                           : order <= AsyncOrder::AwaitBulkReads ? AsyncQueue::Bulk
                                                                 : AsyncQueue::Products;
  Queue& own = queues_[thread][queue];
  if (order == AsyncOrder::CommitCopies || order == AsyncOrder::CommitBulk || order == AsyncOrder::CommitProducts) {
    ++own.commits;
    return complete;
  }
  std::erase_if(own.accesses, [&](const Access& access) {
    const bool isAwaited =
        access.group + groupsLeft < own.commits && (access.reads || order != AsyncOrder::AwaitBulkReads);
    if (isAwaited) complete.push_back(access.step);
    return isAwaited;
  });
  return complete;
}

PipelineLog::Steps PipelineLog::await(uint32_t buffer, uint32_t offset) {
  return std::exchange(barriers_[{buffer, offset}].ended, {});
}

BarrierPhase PipelineLog::phaseOf(uint32_t buffer, uint32_t offset) const {
  const auto barrier = barriers_.find({buffer, offset});
  return {buffer, offset, barrier == barriers_.end() ? 0 : barrier->second.phase};
}

PipelineLog::Steps PipelineLog::arrive(const model::Thread& thread, uint32_t buffer, uint32_t offset, Arrival arrival,
                                       bool endsPhase) {
  Barrier& barrier = barriers_[{buffer, offset}];
  if (arrival == Arrival::Initialize || arrival == Arrival::InitializeObject) barrier = {};
  Steps counted;
  const bool endsTransfer = signalsBarrier(thread.issuing);
  if (endsTransfer || arrival == Arrival::AfterCopies || arrival == Arrival::IncludeCopies) {
    for (Access& access :
         queues_[thread.id][endsTransfer ? thread.issuing : AsyncQueue::Copies].accesses | std::views::reverse) {
      if (std::exchange(access.isCounted, true)) break;
      counted.push_back(access.step);
    }
  }
  barrier.counted.insert(barrier.counted.end(), counted.begin(), counted.end());
  if (!endsPhase) return counted;
  ++barrier.phase;
  barrier.ended.insert(barrier.ended.end(), barrier.counted.begin(), barrier.counted.end());
  barrier.counted.clear();
  return counted;
}

}  // namespace turnstile::explorer
