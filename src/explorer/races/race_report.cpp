// Says who races with whom, and what is missing between them.
#include <fmt/core.h>

#include <algorithm>

#include "explorer/races/conflict_monitor.h"

namespace turnstile::explorer {
namespace {

using model::AccessKind;
using model::AgentKind;
using model::Thread;

const char* verbOf(Signature signature) {
  switch (signature.kind) {
    case AccessKind::Read: return "reads";
    case AccessKind::Write: return "writes";
    case AccessKind::Free: return "frees";
    case AccessKind::AtomicRead: return "atomically reads";
    default: return "atomically updates";
  }
}

const char* waitFor(AgentKind kind) {
  switch (kind) {
    case AgentKind::Copies: return "a wait for its group, or for a barrier that includes it";
    case AgentKind::BulkReads: return "`cp.async.bulk.wait_group.read` for its group";
    case AgentKind::BulkWrites: return "`cp.async.bulk.wait_group` for its group, without `.read`";
    case AgentKind::Products: return "`wgmma.wait_group` for its group";
    default: return "a wait for the phase that counts its bytes";
  }
}

}  // namespace

ThreadId ConflictMonitor::issuerOf(const AccessRecord& record) const {
  return model::isAgent(record.thread) ? names_->issuerOf(record.thread).thread : record.thread;
}

std::string ConflictMonitor::accessorOf(const AccessRecord& record) const {
  return model::isAgent(record.thread) ? describer_.agent(record.thread, *state_) : describer_.thread(record.thread);
}

RaceCause::Span ConflictMonitor::spanOf(const Thread& thread, ThreadId other) const {
  using enum RaceCause::Span;
  const model::Block& block = *thread.block;
  const model::TaskShape& shape = block.task->shape();
  if (!shape.onDevice || !names_->taskOf(other).shape.onDevice) return System;
  if (!block.range.contains(other)) return block.task->name->threads.contains(other) ? Grid : Device;
  const uint32_t warpSize = shape.warpSizeOr(code_->program().rules.warpSize);
  return (raw(other) - raw(block.range.first)) / warpSize == thread.rank / warpSize ? Warp : Block;
}

std::string ConflictMonitor::explain(const UnorderedPair& pair, RaceCause& cause) {
  using enum RaceCause::Lack;
  const auto& [thread, object, offset, earlier, later] = pair;
  if (usesAsyncProxy(thread.issuing) && isBeforeAsyncBy(earlier, thread, spaceOf(object))) {
    cause.lack = ProxyFence;
    return "; they go through different proxies, and no `fence.proxy.async` lies between them";
  }
  if (later.signature.commutingClass == model::classOfArrivals && model::isAgent(earlier.thread) &&
      !isAsynchronous(earlier.thread)) {
    return "; another block may use a barrier only after a release of its initialisation, such as "
           "`fence.mbarrier_init`, and a barrier of the cluster";
  }
  if (isAsynchronous(earlier.thread)) {
    cause.lack = Wait;
    return fmt::format("; that may still be in flight until {}", waitFor(names_->issuerOf(earlier.thread).kind));
  }
  if (earlier.signature.isAtomic() && later.signature.isAtomic()) {
    if (earlier.signature.size != later.signature.size) return "; the atomics differ in size";
    cause.lack = AtomicScope;
    return "; the scope of an atomic does not cover the other thread";
  }
  if (history_.order().lacksOnlyAcquire(*thread.block, earlier, spaceOf(object))) {
    cause.lack = AcquireFence;
    return "; the reader's side lacks a fence, in a scope that covers both threads, after its atomic read";
  }
  if (code_->features().hasPhases && history_.order().isBefore(earlier, thread, Relation::Progress)) {
    return "; the first has been executed, but no fence, release or barrier in a scope that covers both makes it "
           "visible";
  }
  return {};
}

void ConflictMonitor::reportRace(const UnorderedPair& pair) {
  const auto& [thread, object, offset, earlier, later] = pair;
  if (!racingSites_.insert(std::minmax(earlier.site, later.site)).second) return;

  const bool frees = later.signature.kind == AccessKind::Free;
  const std::string what = frees ? describer_.object(object) : describer_.element(object, offset);
  const ThreadId other = issuerOf(earlier);
  const bool sameTask = thread.block->task->name->threads.contains(other);
  const std::string elsewhere = sameTask ? "" : describer_.launchOf(other);
  RaceCause cause{.span = spanOf(thread, other), .isInSharedMemory = object.space == model::Space::Shared};
  std::string message =
      fmt::format("{} {} {}, and {}{} {} it, in no fixed order{}", accessorOf(later), verbOf(later.signature), what,
                  accessorOf(earlier), elsewhere, verbOf(earlier.signature), explain(pair, cause));

  model::ThreadLocation before =
      describer_.locate({&other, 1}, earlier.site, fmt::format("{} it here", verbOf(earlier.signature)));
  if (isAsynchronous(earlier.thread)) before.thread = accessorOf(earlier);
  before.thread += elsewhere;
  listener_->violated({ViolationKind::DataRace,
                       std::move(message),
                       {describer_.locate(thread, fmt::format("{} {} here", verbOf(later.signature), what)), before},
                       state_->path,
                       false,
                       true,
                       cause});
}

void ConflictMonitor::reportEarlyExit(const model::Block& block, const model::Object& object,
                                      const AccessRecord& record, uint32_t offset) {
  const Thread& first = block.threads.front();
  if (!racingSites_.insert(std::minmax(record.site, describer_.siteOf(first))).second) return;
  const bool isAsync = isAsynchronous(record.thread);
  std::string message = fmt::format(
      "{} may exit while {} {} its {}; a block must outlive every access to its shared memory{}",
      describer_.block(block), accessorOf(record), verbOf(record.signature), describer_.element(object, offset),
      isAsync ? fmt::format(", and that may be in flight until {}", waitFor(names_->issuerOf(record.thread).kind))
              : "");
  if (!checksRaces_) return listener_->gaveUp(std::move(message));
  const ThreadId other = issuerOf(record);
  model::ThreadLocation access =
      describer_.locate({&other, 1}, record.site, fmt::format("{} it here", verbOf(record.signature)));
  access.thread = accessorOf(record);
  const RaceCause cause{spanOf(first, other), isAsync ? RaceCause::Lack::Wait : RaceCause::Lack::Order, true};
  listener_->violated({ViolationKind::DataRace,
                       std::move(message),
                       {access, describer_.locate(first, "exits here")},
                       state_->path,
                       false,
                       true,
                       cause});
}

}  // namespace turnstile::explorer
