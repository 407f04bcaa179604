#include "model/machine/memory/memory_model.h"

namespace turnstile::model {

void MemoryModel::notify(Thread& thread, Object& object, Access access) {
  if (settings_.director != nullptr && object.space != Space::Private)
    settings_.director->accessed(thread, object, access);
  if (state_.alone || object.space == Space::Private) return;
  if (access.kind != AccessKind::Read || !object.quietReads) monitor_.accessed(thread, object, access);
}

Object& MemoryModel::touch(Thread& thread, const Request& request, Access access) {
  Object& object = memory_.resolve(thread, request);
  access.offset = request.offset();
  access.size = static_cast<uint32_t>(request.size);
  notify(thread, object, access);
  if (!state_.promises.empty()) promises_.checkAccess(thread, object, request);
  if (request.writes && access.size >= largeObjectBytes &&
      !object.contents.isInitialized(access.offset + access.size - 1))
    listener_.aboutToUse(2 * request.size);
  if (request.writes && !arms_.isEmpty()) arms_.remember(object, memory_.forward(thread, request.pointer), access.size);
  return object;
}

Value MemoryModel::load(Thread& thread, Object& object, uint32_t offset, Type type) {
  if (settings_.data == Data::Opaque) return loadOpaque(thread, object, offset, type);
  const Value value = object.contents.read(offset, type, prover_);
  if (!value.isWhollyUndefined()) return value;
  if (settings_.isChecked(ViolationKind::UninitializedRead)) {
    return settings_.tracing ? diagnostics_.traceUndefinedRead(thread, object, offset)
                             : Value::undefinedBy(InstructionId{thread.pc});
  }
  // The value is arbitrary, but the same at every read.
  std::string name = describer_.element(object, offset);
  std::erase(name, '`');
  const Value symbol = data_.freshSymbol(thread, type, name);
  store(thread, object, offset, type, symbol);
  return symbol;
}

Value MemoryModel::loadOpaque(Thread& thread, const Object& object, uint32_t offset, Type type) {
  const Contents& contents = object.contents;
  if (!contents.isInitialized(offset, type.bytes()) && settings_.isChecked(ViolationKind::UninitializedRead)) {
    return Value::undefinedBy(InstructionId{thread.pc});
  }
  return contents.readOpaque(offset, type, prover_);
}

void MemoryModel::store(Thread& thread, Object& object, uint32_t offset, Type type, Value value) {
  const bool isPrivate = isPrivatePointer(value.bits);
  if (type == types::pointer && value.isConcrete() && (isPrivate || isNamedPointer(value.bits))) {
    memory_.notePointerStored(thread, object, isPrivate && memory_.find(thread, value.bits) != nullptr);
  }
  if (value.origin() && settings_.tracing && object.space == Space::Private)
    diagnostics_.traceUndefinedStore(thread, object, offset, value);
  if (value.isTerm() && object.contents.size() >= largeObjectBytes && !object.contents.hasTerms())
    listener_.aboutToUse(sizeof(prover::Term) * object.contents.size());
  if (isOpaque(value)) {
    object.contents.writeOpaque(offset, type, value);
  } else {
    object.contents.write(offset, type, value);
  }
  state_.touch(object);
}

uint32_t MemoryModel::spacesOrderedBy(const Object& object, Ordering ordering) const {
  if (!program_.rules.hasDisjointSpaces || ordering.isSequential) return fenceAll;
  return object.space == Space::Shared ? fenceShared : fenceGlobal;
}

AtomicAccess MemoryModel::describe(Thread& thread, const Object& object, uint32_t offset,
                                   const Instruction& instruction, AtomicOperation operation, Ordering ordering) const {
  const auto valueOf = [&](Operand operand) { return operand.exists() ? read(thread, operand) : Value(); };
  const Operand operand = instruction.op == Op::Atomic ? instruction.b : instruction.c;
  return {thread,
          object,
          offset,
          instruction.type,
          ordering,
          spacesOrderedBy(object, ordering),
          operation,
          valueOf(operand),
          valueOf(instruction.c),
          instruction.result.exists()};
}

// That is how compilers for GPUs make one. This fence only takes its place in the order of such fences.
AtomicAccess MemoryModel::begin(Thread& thread, const Object& object, uint32_t offset, const Instruction& instruction,
                                AtomicOperation operation, Ordering ordering) {
  if (ordering.isSequential && code_.features().hasWeakMemory && isVisible(object))
    monitor_.on(event::Fenced{thread, {ordering.scope, MemoryOrder::Relaxed, true}, fenceAll});
  return describe(thread, object, offset, instruction, operation, ordering);
}

void MemoryModel::acquire(const Thread& thread, const Object& object, uint32_t offset, Ordering ordering,
                          uint32_t position) {
  if (!isVisible(object)) return;
  monitor_.on(
      event::AtomicRead{thread, pointerTo(object.id) + offset, ordering, spacesOrderedBy(object, ordering), position});
}

void MemoryModel::release(Thread& thread, const Object& object, uint32_t offset, Ordering ordering, bool hasRead,
                          uint32_t position) {
  if (!isVisible(object)) return;
  thread.hasFenced |= ordering.releases() && code_.features().hasReleasePatterns;
  monitor_.on(event::AtomicWritten{thread, pointerTo(object.id) + offset, ordering, spacesOrderedBy(object, ordering),
                                   hasRead, position});
}

void MemoryModel::fence(Thread& thread, Ordering ordering, uint32_t spaces) {
  thread.hasFenced |= ordering.releases();
  monitor_.on(event::Fenced{thread, ordering, spaces});
}

}  // namespace turnstile::model
