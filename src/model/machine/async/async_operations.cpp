#include "model/machine/async/async_operations.h"

#include "model/machine/interruptions.h"

namespace turnstile::model {

void AsyncOperations::issue(Thread& thread, const Instruction& instruction) {
  const auto queue = instruction.as<AsyncQueue>();
  if (!thread.block->isGrid) throw Unmodelled("an asynchronous copy outside a kernel");
  thread.agentOfTransfer = {};
  if (signalsBarrier(queue)) {
    const uint64_t barrier = memory_.forward(thread, concrete(thread, instruction.a, "a barrier"));
    const Object& object = memory_.resolve(thread, {barrier, 8, true, false, 8});
    if (object.role != Role::BlockShared)
      throw Fault(ViolationKind::InvalidPointer, "the barrier of an asynchronous copy must be in shared memory");
    thread.agentOfTransfer = names_.agentOfBarrier(*thread.block->task->name, object.users.first, barrier);
  }
  thread.issuing = queue;
  finish(thread);
}

void AsyncOperations::order(Thread& thread, const Instruction& instruction) {
  const auto order = instruction.as<AsyncOrder>();
  const uint64_t operand = instruction.a.exists() ? concrete(thread, instruction.a, "a wait") : 0;
  if (operand >= maxOpenGroups) throw Unmodelled("a wait that leaves more than 254 groups pending");
  const auto count = static_cast<uint32_t>(operand);
  if (order == AsyncOrder::CommitProducts) Accumulators::commit(thread);
  if (order == AsyncOrder::AwaitProducts) accumulators_.deliver(thread, count);
  if (order == AsyncOrder::FenceProducts) Accumulators::fence(thread);
  if (thread.block->isGrid) monitor_.on(event::AsyncOrdered{thread, order, count});
  if (settings_.director != nullptr) settings_.director->orderedAsync(thread, order, count);
  finish(thread);
}

}  // namespace turnstile::model
