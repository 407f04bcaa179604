// The instructions by which the lanes of a warp meet and exchange values.
#include <fmt/core.h>

#include "frontend/emit/numbers.h"
#include "frontend/ptx/table.h"

namespace turnstile::frontend::ir::ptx {
namespace {

using model::WarpOperation;

// Lanes meet only at instructions of one form. These are in the order of the runtime's, in cuda/model/warps.h.
constexpr auto shuffleForms = std::to_array<Named<int64_t>>({{"idx", 0}, {"up", 1}, {"down", 2}, {"bfly", 3}});
constexpr auto voteForms = std::to_array<Named<int64_t>>({{"ballot", 0}, {"any", 1}, {"all", 2}, {"uni", 3}});

constexpr int64_t electionForm = 10;

// Before Volta these instructions had no mask.
Operand membersOf(Context& context, size_t index, int64_t form) {
  if (context.statement.has("sync")) return context.members(index, form);
  Emitter& out = context.out;
  out.note(model::Remark::Assumption, {"all lanes that can come together do so at a shuffle or vote without a mask"});
  return out.apply(Arithmetic::Or, {out.warp(WarpOperation::ConvergedMask, {}), types::i64}, form << lanesPerWarp)
      .operand;
}

Scalar lanesPresent(Context& context, Operand members) {
  return {context.out.warp(WarpOperation::Ballot, members, context.out.constant(types::boolean, 1)), types::i32};
}

void lowerActiveMask(Context& context) {
  context.write(0, {context.out.warp(WarpOperation::ActiveMask, {}), types::i32});
}
void lowerWarpBarrier(Context& context) { context.out.warp(WarpOperation::Sync, context.members(0)); }

void lowerVote(Context& context) {
  Emitter& out = context.out;
  const Statement& statement = context.statement;
  const Scalar vote = context.read(1, types::boolean);
  const Operand members = membersOf(context, 2, statement.required(statement.modifierOf(voteForms)));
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

// The manual promises only that one mask always elects the same lane. Devices elect the lowest.
void lowerElection(Context& context) {
  Emitter& out = context.out;
  const Scalar leader =
      (*emitIntegerIntrinsic(out, "cttz", {lanesPresent(context, context.members(1, electionForm))}))[0];
  context.writePair(0, leader, out.test(Comparison::Equal, leader, context.lane()));
}

void lowerMatch(Context& context) {
  Emitter& out = context.out;
  context.statement.allowOnly("sync any all");
  const bool needsAll = context.statement.has("all");
  const Scalar equal{
      out.warp(WarpOperation::Match, context.members(2, needsAll ? 1 : 0), context.read(1, context.type())),
      types::i32};
  if (!needsAll) return context.write(0, equal);
  const Scalar areAllEqual = out.test(Comparison::Equal, equal, lanesPresent(context, context.members(2)));
  context.writePair(0, out.pick(areAllEqual, equal, out.constant(types::i32, 0)), areAllEqual);
}

// shfl.sync.MODE.b32 d[|p], a, b, c, members. `c` holds the lane to clamp at and the mask of a segment.
void lowerShuffle(Context& context) {
  Emitter& out = context.out;
  const Statement& statement = context.statement;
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
  const Operand members = membersOf(context, 4, statement.required(statement.modifierOf(shuffleForms)));
  context.writePair(0, {out.warp(WarpOperation::Shuffle, members, value, from.operand), value.type}, isValid);
}

constexpr auto instructions = std::to_array<Named<Lowering>>({
    {"activemask", lowerActiveMask},
    {"bar.warp.sync", lowerWarpBarrier},
    {"elect.sync", lowerElection},
    {"match", lowerMatch},
    {"redux", lowerByRuntime},
    {"shfl", lowerShuffle},
    {"vote", lowerVote},
});

constexpr auto intrinsics = std::to_array<Named<std::string_view>>({
    {"activemask", "activemask.b32 $0"},
    {"bar.warp.sync", "bar.warp.sync $0"},
    {"elect.sync", "elect.sync $0|$1, $2"},
    {"match.all.sync.i32p", "match.all.sync.b32 $0|$1, $3, $2"},
    {"match.all.sync.i64p", "match.all.sync.b64 $0|$1, $3, $2"},
    {"match.any.sync.i32", "match.any.sync.b32 $0, $2, $1"},
    {"match.any.sync.i64", "match.any.sync.b64 $0, $2, $1"},
    {"vote.all.sync", "vote.sync.all.pred $0, $2, $1"},
    {"vote.any.sync", "vote.sync.any.pred $0, $2, $1"},
    {"vote.ballot.sync", "vote.sync.ballot.b32 $0, $2, $1"},
    {"vote.uni.sync", "vote.sync.uni.pred $0, $2, $1"},
});

std::optional<std::string> ptxOfExchange(std::string_view name) {
  if (matches(name, {"redux.sync.@(add|min|max)"})) return fmt::format("{}.s32 $0, $1, $2", name);
  if (matches(name, {"redux.sync.u@(min|max)"}))
    return fmt::format("redux.sync.{}.u32 $0, $1, $2", name.substr(name.size() - 3));
  if (matches(name, {"redux.sync.@(and|or|xor)"})) return fmt::format("{}.b32 $0, $1, $2", name);
  if (!name.starts_with("shfl.sync.") || !name.ends_with("32")) return std::nullopt;
  return fmt::format("{} $0, $2, $3, $4, $1", name);
}

}  // namespace

Family warpFamily() {
  return {.instructions = instructions, .intrinsics = intrinsics, .otherIntrinsics = ptxOfExchange};
}

}  // namespace turnstile::frontend::ir::ptx
