// Fences, barrier objects and `cp.async`.
#include "frontend/ptx/table.h"

namespace turnstile::frontend::ir::ptx {
namespace {

using model::Arrival;
using model::AsyncOrder;
using model::MemoryOrder;
using model::Ordering;

constexpr int64_t maxArrivals = (1 << 20) - 1;

void lowerFence(Context& context) {
  const Statement& statement = context.statement;
  statement.allowOnly(
      "cta cluster gl gpu sys sc acq_rel acquire release sync_restrict::shared::cta "
      "sync_restrict::shared::cluster");
  const bool isOfShared =
      statement.has("sync_restrict::shared::cta") || statement.has("sync_restrict::shared::cluster");
  Ordering ordering = context.ordering(MemoryOrder::AcquireRelease);
  ordering.isSequential = statement.has("sc") || statement.opcode == "membar";
  context.out.fence(ordering, context.out.word(isOfShared ? model::fenceShared : model::fenceAll));
}

void lowerProxyFence(Context& context) {
  const Statement& statement = context.statement;
  statement.allowOnly("global shared shared::cluster");
  const uint32_t spaces = statement.space() == StateSpace::Generic  ? model::fenceAll
                          : statement.space() == StateSpace::Global ? model::fenceGlobal
                                                                    : model::fenceShared;
  context.out.orderAsync(AsyncOrder::FenceProxy, context.out.word(spaces));
}

// fence.proxy.async::generic.{release,acquire}.sync_restrict::shared::{cta,cluster}.cluster
void lowerOneWayProxyFence(Context& context) {
  if (context.statement.has("acquire")) lowerFence(context);
  context.out.orderAsync(AsyncOrder::FenceProxy, context.out.word(model::fenceShared));
  if (!context.statement.has("acquire")) lowerFence(context);
}

void lowerFenceOfInitializations(Context& context) {
  context.statement.allowOnly("release cluster");
  context.out.orderAsync(AsyncOrder::FenceInitializations);
}

void lowerAsyncCopy(Context& context) {
  Emitter& out = context.out;
  context.statement.allowOnly("ca cg shared global");
  context.statement.require(context.operandCount() <= 4);
  // In the fourth place, a predicate says that the source is ignored, and a number how much of it is read.
  const Scalar bytes = context.read(2, types::i64);
  if (context.statement.has("cg")) {
    out.check(out.test(Comparison::Equal, bytes, 16).operand, ViolationKind::ApiMisuse,
              {"`cp.async.cg` copies 16 bytes, but is given %d", {bytes}});
  }
  Scalar sourceBytes = bytes;
  if (context.operandCount() == 4) {
    const auto given = context.registerOf(context.operand(3));
    const bool isPredicate = given && given->type == types::boolean;
    sourceBytes = isPredicate ? out.pick(context.read(3, types::boolean), out.constant(types::i64, 0), bytes)
                              : context.read(3, types::i64);
  }
  context.callRuntime("copy", {{context.address(0, StateSpace::Shared), types::pointer},
                               {context.address(1, StateSpace::Global), types::pointer},
                               bytes,
                               sourceBytes});
}

void lowerCommit(Context& context) { context.out.orderAsync(AsyncOrder::CommitCopies); }

void lowerWaitForGroups(Context& context) {
  context.out.orderAsync(AsyncOrder::AwaitCopies, context.read(0, types::i64).operand);
}

void lowerWaitForAll(Context& context) {
  lowerCommit(context);
  context.out.orderAsync(AsyncOrder::AwaitCopies, context.out.word(0));
}

// Unlike a fence or an atomic, an operation on a barrier has the block for its scope unless it names another.
Ordering orderingOf(const Context& context, MemoryOrder byDefault) {
  const Ordering named = context.ordering(byDefault);
  return {context.statement.has("cluster") ? model::Scope::Cluster : model::Scope::Block, named.order};
}

Operand operate(Context& context, Operand object, Arrival arrival, Scalar weight, MemoryOrder byDefault) {
  Emitter& out = context.out;
  return out.arrive(object, out.word(0), out.castUnsigned(weight, types::i64).operand, arrival,
                    orderingOf(context, byDefault));
}

void lowerArrivalOfCopies(Context& context) {
  context.statement.allowOnly("noinc shared");
  const Arrival arrival = context.statement.has("noinc") ? Arrival::AfterCopies : Arrival::IncludeCopies;
  operate(context, context.address(0), arrival, context.out.constant(types::i32, 1), MemoryOrder::Release);
}

void lowerInitialization(Context& context) {
  context.statement.allowOnly("shared");
  context.callRuntime("object_init", {{context.address(0), types::pointer}, context.read(1, types::i32)});
}

void lowerInvalidation(Context& context) {
  context.statement.allowOnly("shared");
  context.callRuntime("object_invalidate", {{context.address(0), types::pointer}});
}

template <Arrival Kind>
void lowerBytes(Context& context) {
  context.statement.allowOnly("relaxed cta cluster shared shared::cluster");
  operate(context, context.address(0), Kind, context.read(1, types::i32), MemoryOrder::Relaxed);
}

template <Arrival Kind>
void lowerArrival(Context& context) {
  Emitter& out = context.out;
  const Statement& statement = context.statement;
  statement.allowOnly("expect_tx noComplete release relaxed cta cluster shared shared::cluster");
  const Operand object = context.address(1);
  Scalar count = out.constant(types::i32, 1);
  if (statement.has("expect_tx")) {
    operate(context, object, Arrival::ExpectBytes, context.read(2, types::i32), MemoryOrder::Relaxed);
  } else if (context.operandCount() > 2) {
    count = context.read(2, types::i32);
    out.check(out.test(Comparison::LessUnsigned, out.apply(Arithmetic::Subtract, count, 1), maxArrivals).operand,
              ViolationKind::ApiMisuse, {"a thread cannot arrive %d times at a barrier", {count}});
  }
  statement.require(Kind == Arrival::Counted || !statement.has("noComplete"));
  const Arrival arrival = statement.has("noComplete") ? Arrival::NotLast : Kind;
  context.write(0, {operate(context, object, arrival, count, MemoryOrder::Release), types::i64});
}

// How long try_wait waits makes no difference, since the other threads may take any time.
void lowerWait(Context& context) {
  Emitter& out = context.out;
  context.statement.allowOnly("parity acquire relaxed cta cluster shared");
  const Scalar token = context.read(2, context.statement.has("parity") ? types::i32 : types::i64);
  const Operand hasEnded = out.tryAwaitPhase(context.address(1), out.castUnsigned(token, types::i64).operand,
                                             orderingOf(context, MemoryOrder::Acquire));
  context.write(0, {hasEnded, types::boolean});
}

constexpr auto instructions = std::to_array<Named<Lowering>>({
    {"cp.async", lowerAsyncCopy},
    {"cp.async.commit_group", lowerCommit},
    {"cp.async.mbarrier.arrive", lowerArrivalOfCopies},
    {"cp.async.wait_all", lowerWaitForAll},
    {"cp.async.wait_group", lowerWaitForGroups},
    {"fence", lowerFence},
    {"fence.mbarrier_init", lowerFenceOfInitializations},
    {"fence.proxy.async", lowerProxyFence},
    {"fence.proxy.async::generic", lowerOneWayProxyFence},
    {"mbarrier.arrive", lowerArrival<Arrival::Counted>},
    {"mbarrier.arrive_drop", lowerArrival<Arrival::Dropping>},
    {"mbarrier.complete_tx", lowerBytes<Arrival::CompleteBytes>},
    {"mbarrier.expect_tx", lowerBytes<Arrival::ExpectBytes>},
    {"mbarrier.init", lowerInitialization},
    {"mbarrier.inval", lowerInvalidation},
    {"mbarrier.test_wait", lowerWait},
    {"mbarrier.try_wait", lowerWait},
    {"membar", lowerFence},
});

constexpr auto intrinsics = std::to_array<Named<std::string_view>>({
    {"cp.async.ca.shared.global.4", "cp.async.ca.shared.global [$0], [$1], 4"},
    {"cp.async.ca.shared.global.8", "cp.async.ca.shared.global [$0], [$1], 8"},
    {"cp.async.ca.shared.global.16", "cp.async.ca.shared.global [$0], [$1], 16"},
    {"cp.async.cg.shared.global.16", "cp.async.cg.shared.global [$0], [$1], 16"},
    {"cp.async.commit.group", "cp.async.commit_group"},
    {"cp.async.wait.all", "cp.async.wait_all"},
    {"cp.async.wait.group", "cp.async.wait_group $0"},
    {"fence.sc.cluster", "fence.sc.cluster"},
    {"membar.cta", "membar.cta"},
    {"membar.gl", "membar.gl"},
    {"membar.sys", "membar.sys"},
});

}  // namespace

Family pipelineFamily() { return {.instructions = instructions, .intrinsics = intrinsics}; }

}  // namespace turnstile::frontend::ir::ptx
