// Clusters, and launches that depend on one another.
#include "frontend/emit/numbers.h"
#include "frontend/ptx/table.h"

namespace turnstile::frontend::ir::ptx {
namespace {

using model::ClusterStep;
using model::Coordinate;
using model::SharedMapping;

// The lanes of a warp first wait for one another, and if the instruction is aligned, at that very instruction.
template <ClusterStep Step>
void lowerBarrier(Context& context) {
  constexpr uint64_t firstForm = 1 << 8;  // above those of shuffles and votes
  Emitter& out = context.out;
  context.statement.allowOnly(Step == ClusterStep::Arrive ? "release relaxed aligned" : "acquire aligned");
  const uint64_t form = firstForm + (context.statement.has("aligned") ? context.site() : 0);
  out.warp(model::WarpOperation::Ballot, out.word(form << lanesPerWarp | UINT32_MAX), out.constant(types::boolean, 1));
  out.clusterBarrier(Step, context.ordering(model::MemoryOrder::AcquireRelease).order);
}

Operand pointerOf(Context& context) {
  context.statement.allowOnly("shared::cluster");
  const Scalar given = context.read(1, context.type());
  return context.statement.has("shared::cluster") ? widenPointer(context.out, given, true).operand : given.operand;
}

void lowerMapping(Context& context) {
  Emitter& out = context.out;
  const Operand rank = out.castUnsigned(context.read(2, types::i32), types::i64).operand;
  const Scalar mapped{out.mapShared(SharedMapping::ToBlock, pointerOf(context), rank), types::pointer};
  context.write(0, context.statement.has("shared::cluster") ? narrowPointer(out, mapped) : mapped);
}

void lowerRankOfAddress(Context& context) {
  context.write(0, {context.out.mapShared(SharedMapping::ToRank, pointerOf(context)), types::i64});
}

Scalar along(Context& context, Coordinate first, unsigned axis) {
  return context.locate(static_cast<Coordinate>(model::raw(first) + axis));
}

template <unsigned Axis>
Scalar clusterSize(Context& context) {
  return along(context, Coordinate::ClusterSizeX, Axis);
}

template <Arithmetic Operation, Coordinate First, unsigned Axis>
Scalar byClusterSize(Context& context) {
  return context.out.apply(Operation, along(context, First, Axis), clusterSize<Axis>(context));
}

Scalar blocksInCluster(Context& context) {
  Emitter& out = context.out;
  const Scalar plane = out.apply(Arithmetic::Multiply, clusterSize<0>(context), clusterSize<1>(context));
  return out.apply(Arithmetic::Multiply, plane, clusterSize<2>(context));
}

constexpr auto instructions = std::to_array<Named<Lowering>>({
    {"barrier.cluster.arrive", lowerBarrier<ClusterStep::Arrive>},
    {"barrier.cluster.wait", lowerBarrier<ClusterStep::Wait>},
    {"getctarank", lowerRankOfAddress},
    {"griddepcontrol", lowerByRuntime},
    {"mapa", lowerMapping},
});

constexpr Arithmetic quotient = Arithmetic::DivideUnsigned;
constexpr Arithmetic remainder = Arithmetic::RemainderUnsigned;

constexpr auto specialRegisters = std::to_array<Named<SpecialRegister>>({
    {"%cluster_ctaid.x", byClusterSize<remainder, Coordinate::BlockX, 0>},
    {"%cluster_ctaid.y", byClusterSize<remainder, Coordinate::BlockX, 1>},
    {"%cluster_ctaid.z", byClusterSize<remainder, Coordinate::BlockX, 2>},
    {"%cluster_ctarank", [](Context& context) { return context.locate(Coordinate::ClusterRank); }},
    {"%cluster_nctaid.x", clusterSize<0>},
    {"%cluster_nctaid.y", clusterSize<1>},
    {"%cluster_nctaid.z", clusterSize<2>},
    {"%cluster_nctarank", blocksInCluster},
    {"%clusterid.x", byClusterSize<quotient, Coordinate::BlockX, 0>},
    {"%clusterid.y", byClusterSize<quotient, Coordinate::BlockX, 1>},
    {"%clusterid.z", byClusterSize<quotient, Coordinate::BlockX, 2>},
    {"%nclusterid.x", byClusterSize<quotient, Coordinate::GridSizeX, 0>},
    {"%nclusterid.y", byClusterSize<quotient, Coordinate::GridSizeX, 1>},
    {"%nclusterid.z", byClusterSize<quotient, Coordinate::GridSizeX, 2>},
});

constexpr auto intrinsics = std::to_array<Named<std::string_view>>({
    {"barrier.cluster.arrive", "barrier.cluster.arrive"},
    {"barrier.cluster.arrive.relaxed", "barrier.cluster.arrive.relaxed"},
    {"barrier.cluster.wait", "barrier.cluster.wait"},
    {"getctarank", "getctarank.u64 $0, $1"},
    {"griddepcontrol.launch.dependents", "griddepcontrol.launch_dependents"},
    {"griddepcontrol.wait", "griddepcontrol.wait"},
    {"mapa", "mapa.u64 $0, $1, $2"},
});

}  // namespace

Family clusterFamily() {
  return {.instructions = instructions, .specialRegisters = specialRegisters, .intrinsics = intrinsics};
}

}  // namespace turnstile::frontend::ir::ptx
