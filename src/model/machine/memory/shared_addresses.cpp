#include "model/machine/memory/shared_addresses.h"

#include <fmt/core.h>

#include "model/machine/data/ranges.h"
#include "model/machine/interruptions.h"

namespace turnstile::model {

using Place = SharedWindow::Place;

Value SharedAddresses::map(Thread& thread, SharedMapping mapping, Value from, Value rank) {
  if (!thread.block->isGrid) throw Fault(ViolationKind::InvalidPointer, "shared memory is used outside a kernel");
  if (from.hasUndefinedBits()) return mapPartly(thread, mapping, from, rank);
  if (rank.hasUndefinedBits()) return rank.isWhollyUndefined() ? rank : Value::undefined();
  return Value::of(
      mapBits(thread, mapping, evaluator_.concrete(from, "an address"), evaluator_.concrete(rank, "a rank")));
}

// Within one variable every mapping adds a constant, so the lowest and the highest value bound the result.
Value SharedAddresses::mapPartly(Thread& thread, SharedMapping mapping, Value from, Value rank) {
  if (from.isWhollyUndefined()) return from;
  if (from.unknown >> SharedWindow::placeBits != 0 || !rank.isConcrete()) return Value::undefined();
  const uint64_t low = mapBits(thread, mapping, from.bits, rank.bits);
  const uint64_t high = mapBits(thread, mapping, from.bits | from.unknown, rank.bits);
  if (low == high) return Value::of(low);
  const uint64_t unknown = spreadOf(low, high) & ~((from.unknown & -from.unknown) - 1);
  return high - low == from.unknown ? Value::partly(low, unknown, types::pointer) : Value::undefined();
}

uint64_t SharedAddresses::mapBits(Thread& thread, SharedMapping mapping, uint64_t from, uint64_t rank) {
  const Task& task = *thread.block->task;
  const uint32_t blocks = task.shape().blocksInCluster();
  if (mapping == SharedMapping::ToPointer || mapping == SharedMapping::ToClusterPointer) {
    if (from > UINT32_MAX) return from;
    const std::optional<Place> place = windowOf(task).placeOf(static_cast<uint32_t>(from));
    // An address of nothing stays a number, through which every access is invalid.
    if (!place || place->rank >= blocks) return from;
    if (mapping == SharedMapping::ToPointer && place->rank != thread.block->index % blocks) {
      throw Fault(ViolationKind::InvalidPointer,
                  fmt::format("{} uses an address in the block of rank {} as one in its own; that needs "
                              "`.shared::cluster`",
                              describer_.thread(thread.id), place->rank));
    }
    return pointerTo(thread, *place);
  }
  std::optional<Place> place = placeOf(thread, from);
  if (mapping == SharedMapping::ToAddress) {
    const std::optional<uint32_t> address = place ? windowOf(task).addressOf(*place) : SharedWindow::nowhere;
    if (!address) throw Unmodelled("a 32-bit address in a kernel with more than 62 shared variables");
    return *address;
  }
  if (!place) {
    throw Fault(ViolationKind::InvalidPointer,
                describer_.thread(thread.id) + " maps an address that is not in the shared memory of its cluster");
  }
  if (mapping == SharedMapping::ToRank) return place->rank;
  // A program may compute such an address for a neighbour that it does not have, and never use it.
  if (rank >= blocks) return SharedWindow::nowhere;
  place->rank = static_cast<uint32_t>(rank);
  return pointerTo(thread, *place);
}

uint64_t SharedAddresses::pointerTo(Thread& thread, Place place) {
  const bool isOwn = place.rank == thread.block->index % thread.block->task->shape().blocksInCluster();
  const uint64_t start = isOwn ? memory_.sharedAddress(*thread.block, place.index)
                               : memory_.sharedAddressInCluster(thread, place.rank, place.index);
  return advance(start, place.offset, 1);
}

std::optional<Place> SharedAddresses::placeOf(const Thread& thread, uint64_t pointer) const {
  const Object* object = memory_.find(thread, memory_.forward(thread, pointer));
  const ThreadRange cluster = thread.block->cluster();
  if (object == nullptr || object->role != Role::BlockShared || !cluster.contains(object->users.first))
    return std::nullopt;
  return Place{names_.indexOfShared(object->id), offsetPart(pointer),
               (raw(object->users.first) - raw(cluster.first)) / object->users.count};
}

const SharedWindow& SharedAddresses::windowOf(const Task& task) {
  return code_.sharedWindowOf(task.shape().function, task.dynamicSharedBytes);
}

}  // namespace turnstile::model
