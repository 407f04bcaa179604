// The sixteen barriers of a block.
#include "frontend/ptx/table.h"

namespace turnstile::frontend::ir::ptx {
namespace {

void lowerBarrier(Context& context) {
  Emitter& out = context.out;
  const Statement& statement = context.statement;
  statement.allowOnly("cta sync arrive red popc and or aligned");
  const auto number = [&](size_t index) { return context.read(index, types::i32); };
  const Scalar wholeBlock = out.constant(types::i32, 0);
  const bool isAligned = statement.opcode == "bar" || statement.has("aligned");
  const Scalar site = out.constant(types::i32, isAligned ? context.site() : 0);
  if (statement.has("arrive")) {
    context.callRuntime("barrier_arrive", {number(0), number(1), site});
  } else if (statement.has("red")) {
    // All threads agree when none dissents.
    const bool needsAll = statement.has("and");
    const Scalar count = context.operandCount() > 3 ? number(2) : wholeBlock;
    const Scalar vote = context.read(context.operandCount() - 1, types::boolean);
    const Scalar counted = out.castUnsigned(needsAll ? out.invert(vote) : vote, types::i32);
    const Scalar total = context.callRuntime("barrier_popc", {number(1), count, site, counted});
    context.write(
        0, statement.has("popc") ? total : out.test(needsAll ? Comparison::Equal : Comparison::NotEqual, total, 0));
  } else if (context.operandCount() == 1 && isAligned && out.bitsOf(number(0).operand) == 0U) {
    out.barrier(model::Scope::Block, out.word(model::fenceShared | model::fenceGlobal));
  } else {
    context.callRuntime("barrier_sync", {number(0), context.operandCount() > 1 ? number(1) : wholeBlock, site});
  }
}

constexpr auto instructions = std::to_array<Named<Lowering>>({{"bar", lowerBarrier}, {"barrier", lowerBarrier}});

constexpr auto intrinsics = std::to_array<Named<std::string_view>>({
    {"barrier.cta.red.and.aligned.all", "bar.red.and.pred $0, $1, $2"},
    {"barrier.cta.red.or.aligned.all", "bar.red.or.pred $0, $1, $2"},
    {"barrier.cta.red.popc.aligned.all", "bar.red.popc.u32 $0, $1, $2"},
    {"barrier.cta.sync.aligned.all", "bar.sync $0"},
    {"barrier.cta.sync.aligned.count", "bar.sync $0, $1"},
    {"barrier.cta.sync.all", "barrier.sync $0"},
    {"barrier.cta.sync.count", "barrier.sync $0, $1"},
});

}  // namespace

Family barrierFamily() { return {.instructions = instructions, .intrinsics = intrinsics}; }

}  // namespace turnstile::frontend::ir::ptx
