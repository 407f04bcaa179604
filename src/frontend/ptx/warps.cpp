// The instructions by which the lanes of a warp meet and exchange values.
#include <fmt/core.h>

#include "frontend/ptx/table.h"

namespace turnstile::frontend::ir::ptx {
namespace {

using model::WarpOperation;

// Lanes meet only at instructions of one form. These are in the order of the runtime's, in cuda/model/warps.h.
constexpr auto shuffleForms = std::to_array<Named<int64_t>>({{"idx", 0}, {"up", 1}, {"down", 2}, {"bfly", 3}});
constexpr auto voteForms = std::to_array<Named<int64_t>>({{"ballot", 0}, {"any", 1}, {"all", 2}, {"uni", 3}});

void lowerActiveMask(Context& context) {
  context.write(0, {context.out.warp(WarpOperation::ActiveMask, {}), types::i32});
}
void lowerWarpBarrier(Context& context) { context.out.warp(WarpOperation::Sync, context.members(0)); }

void lowerVote(Context& context) {
  Emitter& out = context.out;
  const Statement& statement = context.statement;
  statement.require(statement.has("sync"));
  const Scalar vote = context.read(1, types::boolean);
  const Operand members = context.members(2, statement.required(statement.modifierOf(voteForms)));
  const auto ballot = [&](Scalar value) { return Scalar{out.warp(WarpOperation::Ballot, members, value), types::i32}; };
  const auto nobody = [&](Scalar value) { return out.test(Comparison::Equal, ballot(value), 0); };
  if (statement.has("all")) {
    context.write(0, nobody(out.invert(vote)));
  } else if (statement.has("uni")) {
    const Scalar noneFor = nobody(vote);
    context.write(0, out.apply(Arithmetic::Or, noneFor, nobody(out.invert(vote))));
  } else {
    context.write(0, statement.has("any") ? out.isNonZero(ballot(vote)) : ballot(vote));
  }
}

// shfl.sync.MODE.b32 d[|p], a, b, c, members. `c` holds the lane to clamp at and the mask of a segment.
void lowerShuffle(Context& context) {
  Emitter& out = context.out;
  const Statement& statement = context.statement;
  statement.require(statement.has("sync"));
  const auto lowBits = [&](Scalar value) { return out.apply(Arithmetic::And, value, lanesPerWarp - 1); };
  const Scalar own = context.lane();
  const Scalar step = lowBits(context.read(2, types::i32));
  const Scalar control = context.read(3, types::i32);
  const Scalar segment = lowBits(out.apply(Arithmetic::ShiftRightUnsigned, control, 8));
  const auto inSegment = [&](Scalar index) {
    const Scalar within = out.apply(Arithmetic::And, index, out.invert(segment));
    return out.apply(Arithmetic::Or, out.apply(Arithmetic::And, own, segment), within);
  };
  constexpr auto modes = std::to_array<Named<Arithmetic>>(
      {{"up", Arithmetic::Subtract}, {"down", Arithmetic::Add}, {"bfly", Arithmetic::Xor}});
  const Scalar limit = inSegment(lowBits(control));
  const Scalar source =
      statement.has("idx") ? inSegment(step) : out.apply(statement.required(statement.modifierOf(modes)), own, step);
  const Scalar isValid = statement.has("up") ? out.test(Comparison::LessEqual, limit, source)
                                             : out.test(Comparison::LessEqual, source, limit);
  const auto given = context.registerOf(context.operand(1));
  const Scalar value = given ? *given : context.read(1, types::i32);
  const Scalar from = out.castUnsigned(out.pick(isValid, source, own), types::i64);
  const Operand members = context.members(4, statement.required(statement.modifierOf(shuffleForms)));
  context.writePair(0, {out.warp(WarpOperation::Shuffle, members, value, from.operand), value.type}, isValid);
}

constexpr auto instructions = std::to_array<Named<Lowering>>({
    {"activemask", lowerActiveMask},
    {"bar.warp.sync", lowerWarpBarrier},
    {"match", lowerByRuntime},
    {"redux", lowerByRuntime},
    {"shfl", lowerShuffle},
    {"vote", lowerVote},
});

constexpr auto intrinsics = std::to_array<Named<std::string_view>>({
    {"activemask", "activemask.b32 $0"},
    {"bar.warp.sync", "bar.warp.sync $0"},
    {"vote.all.sync", "vote.sync.all.pred $0, $2, $1"},
    {"vote.any.sync", "vote.sync.any.pred $0, $2, $1"},
    {"vote.ballot.sync", "vote.sync.ballot.b32 $0, $2, $1"},
    {"vote.uni.sync", "vote.sync.uni.pred $0, $2, $1"},
});

std::optional<std::string> ptxOfShuffle(std::string_view name) {
  if (!name.starts_with("shfl.sync.") || !name.ends_with("32")) return std::nullopt;
  return fmt::format("{} $0, $2, $3, $4, $1", name);
}

}  // namespace

Family warpFamily() {
  return {.instructions = instructions, .intrinsics = intrinsics, .otherIntrinsics = ptxOfShuffle};
}

}  // namespace turnstile::frontend::ir::ptx
