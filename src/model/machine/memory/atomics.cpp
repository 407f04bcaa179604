#include "model/machine/memory/atomics.h"

#include <fmt/core.h>

#include "model/ir/atomics.h"
#include "model/machine/interruptions.h"
#include "model/machine/memory/atomic_update.h"

namespace turnstile::model {

// The classic atomic functions are relaxed updates, which a device has only for global and shared memory.
void Atomics::checkSpace(const Thread& thread, const Instruction& atomic, const Object& object) const {
  if (object.space != Space::Private || !thread.block->task->shape().onDevice) return;
  const bool isClassic =
      atomic.as<AtomicOperation>() > AtomicOperation::Store && Ordering::unpack(atomic.x).order == MemoryOrder::Relaxed;
  if (!isClassic && !program_.rules.hasDisjointSpaces) return;
  throw Fault(ViolationKind::InvalidPointer, describer_.thread(thread.id) + " applies an atomic to " +
                                                 describer_.object(object) + ", which is a local variable");
}

// Over PCIe a device updates the host's memory by a read and a write, and so may undo a write of the host in between.
// Other links are atomic, so it depends on the machine.
void Atomics::watchPinnedWrite(const Thread& thread, const Instruction& atomic, const Object& object, uint32_t offset) {
  if (state_.alone || !isPinned(object, program_)) return;
  const bool isOnDevice = thread.block->task->shape().onDevice;
  const auto operation = atomic.as<AtomicOperation>();
  const bool onlyStores =
      operation == AtomicOperation::Store || (operation == AtomicOperation::Exchange && !atomic.result.exists());
  if (isOnDevice && onlyStores) return;
  const int writer = isOnDevice ? thread.block->task->shape().device : -1;
  pinnedWrites_.emplace(object.id, offset, writer);
  const auto isRival = [&](int other) { return other != writer && pinnedWrites_.contains({object.id, offset, other}); };
  if (std::ranges::none_of(std::array{-1, 0, 1}, isRival)) return;
  listener_.gaveUp(fmt::format(
      "a kernel updates {} atomically while the host or another device may write it, which in pinned memory is not "
      "atomic over PCIe; use managed memory",
      describer_.element(object, offset)));
}

void Atomics::execute(Thread& thread, const Instruction& instruction) {
  const auto operation = instruction.as<AtomicOperation>();
  const Type type = instruction.type;
  Ordering ordering = Ordering::unpack(instruction.x);
  const bool reads = operation != AtomicOperation::Store;
  bool writes = operation != AtomicOperation::Load;
  const Request request{concrete(thread, instruction.a, "an address"), type.bytes(), writes, false, type.bytes()};
  if (warps_.waitsForLockstep(thread)) return;
  Object& object = memory_.resolve(thread, request);
  checkSpace(thread, instruction, object);
  const uint32_t offset = request.offset();
  Access access{offset, type.bytes(), writes ? AccessKind::AtomicWrite : AccessKind::AtomicRead, ordering.scope};
  const AtomicAccess atomic = memoryModel_.begin(thread, object, offset, instruction, operation, ordering);
  StoreChooser::Chosen chosen(memoryModel_.stores(), atomic);
  if (chosen.isPending()) return;

  const bool needsOld = reads && (operation != AtomicOperation::Exchange || instruction.result.exists());
  const Value old = needsOld ? memoryModel_.load(thread, object, offset, type) : Value{};
  Value updated = writes ? read(thread, instruction.b) : old;
  bool succeeds = false;
  std::vector<Request> accessesOfRetry;
  if (operation == AtomicOperation::CompareExchange || instruction.mayFailSpuriously()) {
    // A race with the initialisation explains an uninitialised value better than the value itself does.
    if (old.hasUndefinedBits()) memoryModel_.notify(thread, object, access);
    succeeds = isExpected(evaluator_, type, old, read(thread, instruction.c));
    if (succeeds && instruction.mayFailSpuriously() && !chosen.isStale()) {
      const std::optional<bool> fails = failures_.fails(thread, accessesOfRetry);
      // The lanes have gathered for this instruction already.
      thread.gathered = !fails && settings_.allow.warpLockstep && thread.block->range.count > 1;
      if (!fails) return;
      succeeds = !*fails;
    }
    writes &= succeeds;
    if (!succeeds) ordering = ordering.afterFailure();
  } else if (writes) {
    updated = combine(evaluator_, operation, type, old, updated);
  }

  const bool carriesOrder = thread.hasFenced || ordering.order != MemoryOrder::Relaxed;
  const std::optional<uint8_t> itsClass =
      commutingClass(instruction, updated, carriesOrder, policy_.isExactAboutAtomics());
  const bool commutes = itsClass.has_value();
  if (commutes) {
    access.kind = AccessKind::Commuting;
    access.commutingClass = *itsClass;
    // It would observe if the Monitor were exact about atomics.
    access.tag = carriesOrder ? 1 : 0;
    if (type.kind == Type::Kind::Float && operation >= AtomicOperation::Add) diagnostics_.noteFloatAtomics();
  } else if (!writes) {
    access.kind = AccessKind::AtomicRead;
  }
  access.observes = reads && !commutes;
  access.keepsValue = needsOld && updated == old && old.isConcrete() && !commutes && !carriesOrder;
  memoryModel_.notify(thread, object, access);
  if (!state_.promises.empty()) promises_.checkAccess(thread, object, {request.pointer, request.size, writes});
  if (writes) watchPinnedWrite(thread, instruction, object, offset);
  if (memoryModel_.isVisible(object)) {
    const StorePositions positions = chosen.place(writes ? std::optional(updated) : std::nullopt);
    if (reads && (!commutes || policy_.isExactAboutAtomics())) {
      memoryModel_.acquire(thread, object, offset, ordering, positions.read);
    } else if (reads) {
      monitor_.on(event::AcquireSkipped{pointerTo(object.id) + offset});
    }
    failures_.checkAccessesOfRetry(thread, accessesOfRetry);
    if (writes) memoryModel_.release(thread, object, offset, ordering, reads, positions.written);
  }
  if (writes && (updated != old || !needsOld)) memoryModel_.store(thread, object, offset, type, updated);
  if (writes && updated.hasUndefinedBits()) diagnostics_.checkOutput(thread, object, offset, type.bytes(), updated);
  scheduler_.spend(fuelOfAnAtomic);
  for (const Operand success : listOf(instruction).results)
    thread.frame()[success.index()] = Value::of(succeeds ? 1 : 0);
  finish(thread, old);
}

}  // namespace turnstile::model
