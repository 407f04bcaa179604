// Atomics and fences.
//
// The lanes give no order to them. That loses nothing within the block, which has no conflict even so. Nor does an
// atomic acquire anything from outside: a block is admitted only if the writes that it reads come before it anyway, or
// commute with it. What it would release is left out too, and block_admission.cpp says who makes up for that.
#include <algorithm>

#include "model/ir/atomics.h"
#include "model/lanes/block_runner.h"

namespace turnstile::model::lanes {

void BlockRunner::fence(const Instruction& instruction) {
  usable(instruction.a);
  if (Ordering::unpack(instruction.x).releases()) fenced_ |= group_.set;
}

void BlockRunner::atomic(const Instruction& instruction) {
  const Type type = instruction.type;
  declineUnless(!type.isExact() && type.width >= 8 && std::has_single_bit(type.width) &&
                !instruction.mayFailSpuriously());
  spend(fuelOfAnAtomic);
  const Ordering ordering = Ordering::unpack(instruction.x);
  const bool carriesOrder = holdsForGroup(fenced_) || ordering.order != MemoryOrder::Relaxed;
  Request request = requestAt(instruction, instruction.a, type.bytes());
  request.privileged = false;
  request.alignment = type.bytes();
  const auto operation = instruction.as<AtomicOperation>();
  const Input operands = operation == AtomicOperation::Load ? zero_.column(group_) : column(instruction.b);
  const auto classOf = [&](Lane lane) {
    return commutingClass(instruction, Value::of(operands[lane]), carriesOrder, launch_->isExactAboutAtomics);
  };
  const std::optional<uint8_t> commuting = classOf(group_.lanes.front());
  // Only the class of a store depends on its value.
  declineUnless(operation >= AtomicOperation::Add ||
                std::ranges::all_of(group_.lanes, [&](Lane lane) { return classOf(lane) == commuting; }));
  // An exact search must know which write each atomic has read.
  declineUnless(commuting || !launch_->isExactAboutAtomics);
  effects_->skippedReleases |= carriesOrder;
  if (!commuting) return uncontendedAtomic(instruction, request, ordering.scope);
  const Access access{.kind = AccessKind::Commuting,
                      .scope = ordering.scope,
                      .commutingClass = *commuting,
                      .tag = static_cast<uint8_t>(carriesOrder ? 1 : 0)};
  memory_.update(group_.lanes, request, instruction, access, operands, roundOfLane_.data());
}

void BlockRunner::uncontendedAtomic(const Instruction& instruction, const Request& request, Scope scope) {
  const auto operation = instruction.as<AtomicOperation>();
  const bool mayWrite = operation != AtomicOperation::Load;
  declineUnless(operation < AtomicOperation::Add || commutingClass(operation, instruction.type, Value::undefined()));
  if (instruction.result.exists() || operation > AtomicOperation::Exchange || !mayWrite)
    memory_.readAtomically(group_.lanes, request, mayWrite, scratch_.data());
  const auto complete = [&](Selection lanes, bool writes) {
    if (lanes.empty()) return;
    memory_.completeAtomically(lanes, request, instruction,
                               {.kind = writes ? AccessKind::AtomicWrite : AccessKind::AtomicRead, .scope = scope},
                               writes ? column(instruction.b) : nullptr);
  };
  if (operation == AtomicOperation::CompareExchange) {
    const Input expected = column(instruction.c);
    std::vector<Lane> lanes(group_.lanes.begin(), group_.lanes.end());
    const auto failed =
        std::ranges::stable_partition(lanes, [&](Lane lane) { return scratch_[lane] == expected[lane]; });
    complete({lanes.begin(), failed.begin()}, true);
    complete(failed, false);
  } else {
    complete(group_.lanes, mayWrite);
  }
  if (instruction.result.exists()) copyColumn(group_.lanes, at(instruction.result).overwrite(group_), scratch_.data());
}

}  // namespace turnstile::model::lanes
