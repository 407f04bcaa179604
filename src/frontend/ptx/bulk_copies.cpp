// Bulk and tensor copies, tensor maps, `st.async` and `red.async`. runtime/cuda/device has their rules.
#include "frontend/ptx/table.h"

namespace turnstile::frontend::ir::ptx {
namespace {

using model::AsyncOrder;
using model::AsyncQueue;
using model::AtomicOperation;

constexpr size_t maxRank = 5;

constexpr auto ranks = std::to_array<Named<size_t>>({{"1d", 1}, {"2d", 2}, {"3d", 3}, {"4d", 4}, {"5d", 5}});

constexpr auto operations = std::to_array<Named<AtomicOperation>>({
    {"add", AtomicOperation::Add},
    {"and", AtomicOperation::And},
    {"or", AtomicOperation::Or},
    {"xor", AtomicOperation::Xor},
    {"inc", AtomicOperation::IncrementWrap},
    {"dec", AtomicOperation::DecrementWrap},
    {"min", AtomicOperation::Min},
    {"max", AtomicOperation::Max},
});

// With the numbers of a tensor map's `.elemtype`.
constexpr auto elementTypes = std::to_array<Named<int>>({{"b32", 2},
                                                         {"u32", 2},
                                                         {"s32", 3},
                                                         {"b64", 4},
                                                         {"u64", 4},
                                                         {"s64", 5},
                                                         {"f16", 6},
                                                         {"f32", 7},
                                                         {"f64", 9},
                                                         {"bf16", 10}});

// Whether each dimension has one.
constexpr auto fields = std::to_array<Named<bool>>({
    {"box_dim", true},
    {"element_stride", true},
    {"elemtype", false},
    {"fill_mode", false},
    {"global_address", false},
    {"global_dim", true},
    {"global_stride", true},
    {"interleave_layout", false},
    {"rank", false},
    {"swizzle_atomicity", false},
    {"swizzle_mode", false},
});

Scalar pointerAt(Context& context, size_t index, StateSpace space) {
  return {context.addressInItsSpace(index, space), types::pointer};
}

Scalar number(Context& context, int64_t value) { return context.out.constant(types::i32, value); }

Scalar operationOf(Context& context) {
  return number(context, model::raw(context.statement.required(context.statement.modifierOf(operations))));
}

Scalar elementTypeOf(Context& context) {
  return number(context, context.statement.required(context.statement.modifierOf(elementTypes)));
}

Scalar scopeOf(Context& context) {
  return number(context, model::raw(context.ordering(model::MemoryOrder::Relaxed).scope));
}

// Checks the spaces and the way of completion, which the direction settles.
bool goesToGlobal(const Statement& statement) {
  const StateSpace to = statement.space(0);
  const StateSpace from = statement.space(1);
  if (to == StateSpace::Global) {
    statement.require(from == StateSpace::Shared && statement.has("bulk_group"));
    return true;
  }
  statement.require(to == StateSpace::SharedCluster ? from == StateSpace::Global || from == StateSpace::Shared
                                                    : to == StateSpace::Shared && from == StateSpace::Global);
  statement.require(statement.has("mbarrier::complete_tx::bytes"));
  return false;
}

// The mask of a multicast is the last operand. Without one, all bits are set.
Scalar blocksAt(Context& context, size_t index) {
  const bool isMulticast = context.statement.has("multicast::cluster");
  context.statement.require(context.operandCount() == index + (isMulticast ? 1 : 0));
  return isMulticast ? context.read(index, types::i16) : number(context, -1);
}

// The destination, the source, the size and the barrier, if there is one.
Scalars bulkOperands(Context& context) {
  const Statement& statement = context.statement;
  const bool hasBarrier = !goesToGlobal(statement);
  Scalars operands{pointerAt(context, 0, statement.space(0)), pointerAt(context, 1, statement.space(1)),
                   context.read(2, types::i32)};
  if (hasBarrier) operands.push_back(pointerAt(context, 3, statement.space(0)));
  return operands;
}

void lowerBulkCopy(Context& context) {
  const Statement& statement = context.statement;
  statement.allowOnly("global shared shared::cluster bulk_group mbarrier::complete_tx::bytes multicast::cluster");
  Scalars operands = bulkOperands(context);
  const bool isLoad = statement.space(1) == StateSpace::Global;
  if (isLoad) operands.push_back(blocksAt(context, operands.size()));
  statement.require(isLoad || context.operandCount() == operands.size());
  context.callRuntime(isLoad ? "bulk_load" : goesToGlobal(statement) ? "bulk_store" : "bulk_send", operands);
}

void lowerBulkReduction(Context& context) {
  const Statement& statement = context.statement;
  statement.allowOnly(
      "global shared shared::cluster bulk_group mbarrier::complete_tx::bytes add and or xor inc dec min max noftz");
  Scalars operands = bulkOperands(context);
  statement.require(statement.space(1) == StateSpace::Shared && context.operandCount() == operands.size());
  operands.insert(operands.end(), {operationOf(context), elementTypeOf(context)});
  context.callRuntime(goesToGlobal(statement) ? "reduce_in_global" : "reduce_in_cluster", operands);
}

// The map, the rank, five coordinates and the box in shared memory.
Scalars tensorOperands(Context& context, bool isStore) {
  const Statement& statement = context.statement;
  auto [map, coordinates] = context.tensorAddress(isStore ? 0 : 1);
  const size_t rank = statement.required(statement.modifierOf(ranks));
  statement.require(coordinates.size() == rank);
  coordinates.resize(maxRank, number(context, 0));
  Scalars operands{{map, types::pointer}, number(context, static_cast<int64_t>(rank))};
  operands.insert(operands.end(), coordinates.begin(), coordinates.end());
  operands.push_back(pointerAt(context, isStore ? 1 : 0, statement.space(isStore ? 1 : 0)));
  return operands;
}

void lowerTensorCopy(Context& context) {
  const Statement& statement = context.statement;
  statement.allowOnly(
      "1d 2d 3d 4d 5d tile global shared shared::cluster bulk_group mbarrier::complete_tx::bytes multicast::cluster "
      "cta_group::1");
  const bool isStore = goesToGlobal(statement);
  statement.require(isStore ? context.operandCount() == 2 : statement.space(1) == StateSpace::Global);
  Scalars operands = tensorOperands(context, isStore);
  if (!isStore) operands.insert(operands.end(), {pointerAt(context, 2, statement.space(0)), blocksAt(context, 3)});
  context.callRuntime(isStore ? "tensor_store" : "tensor_load", operands);
}

void lowerTensorReduction(Context& context) {
  const Statement& statement = context.statement;
  statement.allowOnly("1d 2d 3d 4d 5d tile global shared bulk_group add and or xor inc dec min max");
  statement.require(goesToGlobal(statement) && context.operandCount() == 2);
  Scalars operands = tensorOperands(context, true);
  operands.push_back(operationOf(context));
  context.callRuntime("reduce_in_tensor", operands);
}

void lowerCommit(Context& context) {
  context.statement.allowOnly("");
  context.out.orderAsync(AsyncOrder::CommitBulk);
}

void lowerWait(Context& context) {
  context.statement.allowOnly("read");
  context.out.orderAsync(context.statement.has("read") ? AsyncOrder::AwaitBulkReads : AsyncOrder::AwaitBulk,
                         context.read(0, types::i64).operand);
}

void lowerAsyncStore(Context& context) {
  Emitter& out = context.out;
  const Statement& statement = context.statement;
  statement.allowOnly("weak cluster shared::cluster mbarrier::complete_tx::bytes v2 v4");
  const Type type = context.type();
  const Scalars values = context.readVector(1, type);
  statement.require(values.size() == (statement.has("v4") ? 4 : statement.has("v2") ? 2 : 1));
  const auto bytes = static_cast<uint32_t>(values.size() * type.bytes());
  const Scalar to = pointerAt(context, 0, statement.space());
  const Scalar barrier = pointerAt(context, 2, statement.space());
  context.callRuntime("async_check_store", {to, barrier});
  out.issue(AsyncQueue::Stores, barrier.operand);
  for (size_t i = 0; i < values.size(); ++i) {
    out.store(type, out.advance(to.operand, static_cast<int64_t>(i * type.bytes())), values[i].operand,
              {.alignment = i == 0 ? bytes : type.bytes()});
  }
  out.arrive(barrier.operand, out.word(0), out.word(bytes), model::Arrival::CompleteBytes,
             {model::Scope::Cluster, model::MemoryOrder::Release});
  out.issue(AsyncQueue::None);
}

void lowerAsyncReduction(Context& context) {
  const Statement& statement = context.statement;
  statement.allowOnly("relaxed cluster shared::cluster mbarrier::complete_tx::bytes add and or xor inc dec min max");
  context.callRuntime("async_reduce",
                      {pointerAt(context, 0, statement.space()), context.read(1, context.type()),
                       pointerAt(context, 2, statement.space()), operationOf(context), elementTypeOf(context)});
}

void lowerReplacement(Context& context) {
  const Statement& statement = context.statement;
  const auto* field = std::ranges::find_if(fields, [&](const auto& each) { return statement.has(each.name); });
  statement.require(field != fields.end());
  const std::string name(field->name);
  statement.allowOnly("tile global shared b1024 " + name);
  const uint64_t axis = field->value ? context.immediate(1) : 0;
  statement.require(axis < maxRank);
  // Before CUDA 12.5 the assembler took a stride in units of 16 bytes, and programs make up for that.
  const auto& toolkit = context.out.lowering().request().cudaToolkit;
  statement.require(name != "global_stride" || !toolkit || toolkit->version >= 12050);
  context.callRuntime("tensormap_" + name,
                      {pointerAt(context, 0, statement.space()), number(context, static_cast<int64_t>(axis)),
                       context.read(field->value ? 2 : 1, context.type())});
}

void lowerCopyOfMap(Context& context) {
  context.statement.allowOnly("global shared tensormap::generic release cta cluster gpu sys sync aligned");
  context.callRuntime("tensormap_publish", {pointerAt(context, 0, StateSpace::Global),
                                            pointerAt(context, 1, StateSpace::Shared), scopeOf(context)});
}

void lowerFenceOfMaps(Context& context) {
  context.statement.allowOnly("release acquire cta cluster gpu sys");
  if (context.statement.has("acquire")) {
    context.callRuntime("tensormap_acquire", {pointerAt(context, 0, StateSpace::Generic), scopeOf(context)});
  } else {
    context.callRuntime("tensormap_release", {scopeOf(context)});
  }
}

constexpr auto instructions = std::to_array<Named<Lowering>>({
    {"cp.async.bulk", lowerBulkCopy},
    {"cp.async.bulk.commit_group", lowerCommit},
    {"cp.async.bulk.prefetch", lowerAsHint},
    {"cp.async.bulk.tensor", lowerTensorCopy},
    {"cp.async.bulk.wait_group", lowerWait},
    {"cp.reduce.async.bulk", lowerBulkReduction},
    {"cp.reduce.async.bulk.tensor", lowerTensorReduction},
    {"fence.proxy.tensormap::generic", lowerFenceOfMaps},
    {"red.async", lowerAsyncReduction},
    {"st.async", lowerAsyncStore},
    {"tensormap.cp_fenceproxy", lowerCopyOfMap},
    {"tensormap.replace", lowerReplacement},
});

}  // namespace

Family bulkCopyFamily() { return {.instructions = instructions}; }

}  // namespace turnstile::frontend::ir::ptx
