// Fences, barrier objects and asynchronous copies.
#include "frontend/ptx/table.h"

namespace turnstile::frontend::ir::ptx {
namespace {

Scalar pointerAt(Context& context, size_t index, StateSpace space) {
  return {context.address(index, space), types::pointer};
}

void lowerFence(Context& context) {
  context.statement.allowOnly("cta gl gpu sys sc acq_rel acquire release");
  context.out.fence(context.ordering(model::MemoryOrder::AcquireRelease));
}

void lowerAsyncCopy(Context& context) {
  Emitter& out = context.out;
  context.statement.allowOnly("ca cg shared global");
  context.statement.require(context.operandCount() <= 4);
  // In the fourth place, a predicate says that the source is ignored, and a number how much of it is read.
  const Scalar bytes = context.read(2, types::i64);
  Scalar sourceBytes = bytes;
  if (context.operandCount() == 4) {
    const auto given = context.registerOf(context.operand(3));
    const bool isPredicate = given && given->type == types::boolean;
    sourceBytes = isPredicate ? out.pick(*given, out.constant(types::i64, 0), bytes) : context.read(3, types::i64);
  }
  context.callRuntime("copy", {pointerAt(context, 0, StateSpace::Shared), pointerAt(context, 1, StateSpace::Global),
                               bytes, sourceBytes});
}

void lowerCommit(Context& context) { context.callRuntime("commit_copies", {}); }
void lowerWaitForGroups(Context& context) { context.callRuntime("await_copies", {context.read(0, types::i64)}); }

void lowerWaitForAll(Context& context) {
  lowerCommit(context);
  context.callRuntime("await_copies", {context.out.constant(types::i64, 0)});
}

void lowerArrivalOfCopies(Context& context) {
  context.statement.allowOnly("shared");
  context.callRuntime("hold_phase_for_copies", {pointerAt(context, 0, context.statement.space())});
}

// How long try_wait waits makes no difference, since the other threads may take any time.
void lowerBarrierObject(Context& context) {
  Emitter& out = context.out;
  const Statement& statement = context.statement;
  statement.allowOnly("init inval arrive arrive_drop test_wait try_wait parity shared cta acquire release");
  const auto object = [&](size_t index) { return pointerAt(context, index, statement.space()); };
  if (statement.has("init")) {
    context.callRuntime("object_init", {object(0), context.read(1, types::i32)});
  } else if (statement.has("inval")) {
    context.callRuntime("object_invalidate", {object(0)});
  } else if (statement.has("arrive") || statement.has("arrive_drop")) {
    const Scalar count = context.operandCount() > 2 ? context.read(2, types::i32) : out.constant(types::i32, 1);
    context.write(0,
                  context.callRuntime(statement.has("arrive") ? "object_arrive" : "object_drop", {object(1), count}));
  } else {
    const Scalar token = context.read(2, statement.has("parity") ? types::i32 : types::i64);
    context.write(0,
                  {out.tryAwaitPhase(object(1).operand, out.castUnsigned(token, types::i64).operand), types::boolean});
  }
}

constexpr auto instructions = std::to_array<Named<Lowering>>({
    {"cp.async", lowerAsyncCopy},
    {"cp.async.commit_group", lowerCommit},
    {"cp.async.mbarrier.arrive", lowerArrivalOfCopies},
    {"cp.async.wait_all", lowerWaitForAll},
    {"cp.async.wait_group", lowerWaitForGroups},
    {"fence", lowerFence},
    {"mbarrier", lowerBarrierObject},
    {"membar", lowerFence},
});

constexpr auto intrinsics = std::to_array<Named<std::string_view>>({
    {"membar.cta", "membar.cta"},
    {"membar.gl", "membar.gl"},
    {"membar.sys", "membar.sys"},
});

}  // namespace

Family pipelineFamily() { return {.instructions = instructions, .intrinsics = intrinsics}; }

}  // namespace turnstile::frontend::ir::ptx
